#!/usr/bin/env bash
# Times the copy kernel beside memcpy, Eigen, NumPy and, where it is installed, PyTorch.
# Usage: scripts/bench.sh [--chart docs/permute.svg]
# TORCH_PYTHON names an interpreter that has PyTorch, in place of build/python-env's.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

need_packages "${build_packages[@]}" libbenchmark-dev libeigen3-dev python3 python3-numpy
build bench permute_bench

peers=(NumPy /usr/bin/python3)
torch_python=${TORCH_PYTHON:-$root/build/python-env/bin/python}
if "$torch_python" -c 'import torch' 2>/dev/null; then
  peers+=(PyTorch "$torch_python")
fi

results=$root/build/bench/permute.json
echo "Checking each copy against the oracle, then timing it." >&2
"$root/build/bench/bench/permute_bench" --benchmark_out="$results" "${peers[@]}" >/dev/null
/usr/bin/python3 "$root/bench/report.py" "$results" "$@"
