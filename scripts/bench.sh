#!/usr/bin/env bash
# Times the implementation beside memcpy, Eigen, NumPy and, where it is installed, PyTorch,
# and the suite beside Hypothesis.
# Usage: scripts/bench.sh [--chart docs/permute.svg]
# TORCH_PYTHON names an interpreter that has NumPy and PyTorch, in place of build/python-env's.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

need_packages "${build_packages[@]}" libbenchmark-dev libeigen3-dev python3 python3-numpy \
  python3-hypothesis
build bench permute_bench moves_bench suite_bench tensorlaws_tool

peers=(NumPy /usr/bin/python3)
torch_python=${TORCH_PYTHON:-$root/build/python-env/bin/python}
if "$torch_python" -c 'import numpy, torch' 2>/dev/null; then
  peers=(NumPy "$torch_python" PyTorch "$torch_python")
fi

results=()
echo "Checking each result against the oracle, then timing it." >&2
for name in permute moves; do
  results+=("$root/build/bench/$name.json")
  PYTHONDONTWRITEBYTECODE=1 "$root/build/bench/bench/${name}_bench" --benchmark_out="${results[-1]}" \
    "${peers[@]}" >/dev/null
done

echo "Timing the suite." >&2
hypothesis_rate=$(cd "$root/build/bench" && /usr/bin/python3 "$root/bench/hypothesis_peer.py")
suite=$("$root/build/bench/bench/suite_bench" "$hypothesis_rate")

echo "Timing how soon a fault is found." >&2
/usr/bin/python3 -B "$root/bench/first_failure.py" "$root/build/bench/bin/tensorlaws"

# The four headline ratios come last.
printf '%s\n\n' "$(head -n -1 <<<"$suite")"
/usr/bin/python3 "$root/bench/report.py" "${results[@]}" "$@"
tail -n 1 <<<"$suite"
