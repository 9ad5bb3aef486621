#!/usr/bin/env bash
# Times the copy kernel beside memcpy, Eigen, NumPy and, where it is installed, PyTorch,
# and the suite beside Hypothesis.
# Usage: scripts/bench.sh [--chart docs/permute.svg]
# TORCH_PYTHON names an interpreter that has PyTorch, in place of build/python-env's.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

need_packages "${build_packages[@]}" libbenchmark-dev libeigen3-dev python3 python3-numpy \
  python3-hypothesis
build bench permute_bench suite_bench tensorlaws_tool

peers=(NumPy /usr/bin/python3)
torch_python=${TORCH_PYTHON:-$root/build/python-env/bin/python}
if "$torch_python" -c 'import torch' 2>/dev/null; then
  peers+=(PyTorch "$torch_python")
fi

results=$root/build/bench/permute.json
echo "Checking each copy against the oracle, then timing it." >&2
"$root/build/bench/bench/permute_bench" --benchmark_out="$results" "${peers[@]}" >/dev/null

echo "Timing the suite." >&2
hypothesis_rate=$(cd "$root/build/bench" && /usr/bin/python3 "$root/bench/hypothesis_peer.py")
suite=$("$root/build/bench/bench/suite_bench" "$hypothesis_rate")

echo "Timing how soon a fault is found." >&2
/usr/bin/python3 -B "$root/bench/first_failure.py" "$root/build/bench/bin/tensorlaws"

# The three headline ratios come last.
printf '%s\n\n' "$(head -n -1 <<<"$suite")"
/usr/bin/python3 "$root/bench/report.py" "$results" "$@"
tail -n 1 <<<"$suite"
