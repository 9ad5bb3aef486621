#!/usr/bin/env bash
# Usage: scripts/hunt.sh LIBRARY [TIME | FLAG...]
# Installs the pinned version of LIBRARY in an environment of its own, runs the script of each of
# its findings, and searches for TIME (5m) with a random seed. Flags for `check` replace both.
# xtensor and Eigen are checked by test programs, which take GoogleTest's flags.
# A package of kernels goes to hunt-kernels.sh.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

library=${1:-}
folder=$root/libraries/$library
known=$folder/known
[[ ! -e $folder/kernels.txt ]] || exec "$root/scripts/hunt-kernels.sh" "$@"
if [[ ! $library =~ ^[a-z0-9-]+$ || ! -d $known ]]; then
  echo "usage: scripts/hunt.sh LIBRARY [TIME | FLAG...], where LIBRARY is one of:" >&2
  dirname "$root"/libraries/*/known | xargs -d '\n' basename -a >&2
  exit 2
fi
shift
time=
[[ ${1:-} == --* ]] || time=${1:-5m}
work=$root/build/hunts/$library
mkdir -p "$work"
need_packages "${build_packages[@]}"

# Each of these sets `subject`, and defines `script FILE` to print the command that runs one.
prepare_python() {
  local packages=(python=3.13) prefix
  # A conda.txt names its Python too, since a pinned build may exist for only one.
  [[ ! -e $folder/conda.txt ]] || mapfile -t packages <"$folder/conda.txt"
  prefix=$("$root/scripts/conda-env.sh" "hunt-$library" pip "${packages[@]}")
  export PATH=$prefix/bin:$PATH
  [[ ! -e $folder/requirements.txt ]] || pip install --quiet -r "$folder/requirements.txt" >&2
  subject=(--python "$library" --interpreter "$prefix/bin/python")
  script() { printf 'python %q' "$1"; }
}

prepare_rust() {
  need_program cargo rust
  cargo build --quiet --locked --release --manifest-path "$folder/Cargo.toml" --bins --examples
  subject=(--worker "$(printf %q "$CARGO_TARGET_DIR/release/$library")")
  script() { printf %q "$CARGO_TARGET_DIR/release/examples/$(basename "$1" .rs)"; }
}

prepare_typescript() {
  build_typescript "$folder" >&2
  subject=(--worker "node $(printf %q "$folder/dist/${library}_worker.js")")
  script() { printf 'node %q' "$1"; }
}

prepare_cpp() {
  prefix=$("$root/scripts/conda-env.sh" "hunt-$library" --file "$folder/conda.txt")
  need_packages "${test_packages[@]}"
  cmake_options=(--fresh "-DCMAKE_PREFIX_PATH=$prefix")
  build hunt "${library}_test"
  subject=()
  script() {
    c++ -std=c++20 -I"$prefix/include"{,/eigen3} "$1" -o "$work/script" && printf %q "$work/script"
  }
}

if [[ -e $folder/Cargo.toml ]]; then
  prepare_rust
elif [[ -e $folder/package.json ]]; then
  prepare_typescript
elif [[ -e $folder/${library}_test.cpp ]]; then
  prepare_cpp
else
  prepare_python
fi

run_scripts "$known" "$work"

export TENSORLAWS_KNOWN=$known TENSORLAWS_SAVE=${TENSORLAWS_SAVE:-$work/failures}
if ((${#subject[@]})); then
  [[ -z $time ]] || set -- --seed random --time "$time"
  build "$preset" tensorlaws_tool
  exec "$root/build/$preset/bin/tensorlaws" check "${subject[@]}" --json "$work/report.json" "$@"
fi

# A test program runs a count of cases, so it is started again until the time is up.
suite=("$root/build/hunt/libraries/${library}_test" --gtest_brief=1)
[[ $time ]] || exec "${suite[@]}" "$@"
sleep "$time" &
timer=$!
trap 'kill $timer 2>/dev/null || true' EXIT
while kill -0 $timer 2>/dev/null; do TENSORLAWS_SEED=random "${suite[@]}"; done
wait $timer
