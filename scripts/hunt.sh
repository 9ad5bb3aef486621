#!/usr/bin/env bash
# Usage: scripts/hunt.sh LIBRARY [TIME | FLAG...]
# Installs the pinned version of LIBRARY in an environment of its own, runs the script of each of
# its findings, and searches for TIME (5m) with a random seed. Flags for `check` replace both.
# xtensor and Eigen are checked by test programs, which take GoogleTest's flags.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

library=${1:-}
known=$root/libraries/$library/known
if [[ ! $library =~ ^[a-z0-9-]+$ || ! -d $known ]]; then
  echo "usage: scripts/hunt.sh LIBRARY [TIME | FLAG...], where LIBRARY is one of:" >&2
  ls "$root/adapters/libraries/known" >&2
  exit 2
fi
shift
time=
[[ ${1:-} == --* ]] || time=${1:-5m}
workers=$root/adapters/workers
work=$root/build/hunts/$library
mkdir -p "$work"
need_packages "${build_packages[@]}"

# Each of these sets `subject`, and defines `script FILE` to print the command that runs one.
prepare_python() {
  local packages=(python=3.13) prefix
  # A conda.txt names its Python too, since a pinned build may exist for only one.
  [[ ! -e $known/conda.txt ]] || mapfile -t packages <"$known/conda.txt"
  prefix=$("$root/scripts/conda-env.sh" "hunt-$library" pip "${packages[@]}")
  export PATH=$prefix/bin:$PATH
  [[ ! -e $known/requirements.txt ]] || pip install --quiet -r "$known/requirements.txt" >&2
  subject=(--python "$library" --interpreter "$prefix/bin/python")
  script() { printf 'python %q' "$1"; }
}

prepare_rust() {
  need_program cargo rust
  cargo=(cargo build --quiet --locked --release --manifest-path "$workers/rust/Cargo.toml")
  [[ $library == ndarray ]] || cargo+=(--features "$library")
  "${cargo[@]}" --bin "$library" --examples
  subject=(--worker "$(printf %q "$CARGO_TARGET_DIR/release/$library")")
  script() { printf %q "$CARGO_TARGET_DIR/release/examples/$(basename "$1" .rs)"; }
}

prepare_typescript() {
  need_program npm nodejs
  (cd "$workers/typescript" && npm ci --silent && npm run --silent build) >&2
  export NODE_PATH=$workers/typescript/node_modules
  subject=(--worker "node $(printf %q "$workers/typescript/dist/$library.js")")
  script() { printf 'node %q' "$1"; }
}

prepare_cpp() {
  prefix=$("$root/scripts/conda-env.sh" "hunt-$library" --file "$known/conda.txt")
  need_packages "${test_packages[@]}"
  cmake_options=(--fresh "-DCMAKE_PREFIX_PATH=$prefix")
  build hunt "${library}_test"
  subject=()
  script() {
    c++ -std=c++20 -I"$prefix/include"{,/eigen3} "$1" -o "$work/script" && printf %q "$work/script"
  }
}

case $library in
  ndarray | candle) prepare_rust ;;
  tfjs) prepare_typescript ;;
  xtensor | eigen) prepare_cpp ;;
  *) prepare_python ;;
esac

shopt -s nullglob
for file in "$known"/*.{py,rs,cjs,cpp}; do
  command=$(script "$file")
  name=$(basename "$file")
  status=0
  (ulimit -c 0 && timeout 20 bash -c "$command; exit \$?") >"$work/$name.log" 2>&1 || status=$?
  if ((status == 0)); then
    echo "mended      $name"
  elif ((status == 124)) && ! grep -q 'Kind: hang' "$file"; then
    echo "too slow    $name"
  else
    # The last line tells the defect from a script that could not run.
    printf 'reproduces  %s  %.80s\n' "$name" "$(grep . "$work/$name.log" | tail -n 1)"
  fi
done

export TENSORLAWS_KNOWN=$known TENSORLAWS_SAVE=${TENSORLAWS_SAVE:-$work/failures}
if ((${#subject[@]})); then
  [[ -z $time ]] || set -- --seed random --time "$time"
  build "$preset" tensorlaws_tool
  exec "$root/build/$preset/bin/tensorlaws" check "${subject[@]}" --json "$work/report.json" "$@"
fi

# A test program runs a count of cases, so it is started again until the time is up.
suite=("$root/build/hunt/adapters/libraries/${library}_test" --gtest_brief=1)
[[ $time ]] || exec "${suite[@]}" "$@"
sleep "$time" &
timer=$!
trap 'kill $timer 2>/dev/null || true' EXIT
while kill -0 $timer 2>/dev/null; do TENSORLAWS_SEED=random "${suite[@]}"; done
wait $timer
