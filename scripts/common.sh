# shellcheck shell=bash disable=SC2034
# Sourced by the other scripts: the Debian packages, and how a preset is built.
# All of it prints to standard error, which leaves standard output to the tool.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
cores=$(nproc)

# Nothing that a script starts reports to its makers, or asks them for news.
export DO_NOT_TRACK=1 ORT_DISABLE_TELEMETRY=1 HF_HUB_DISABLE_TELEMETRY=1
export PIP_DISABLE_PIP_VERSION_CHECK=1
export npm_config_audit=false npm_config_fund=false npm_config_update_notifier=false

build_packages=(g++ cmake ninja-build ccache libboost-dev libexpected-dev libhwy-dev
  librapidcheck-dev libfmt-dev nlohmann-json3-dev libcli11-dev libgtest-dev)
test_packages=(libgmock-dev python3 python3-numpy valgrind libxtensor-dev libeigen3-dev
  libopencv-core-dev)

# An active conda environment with a compiler, as environment.yml makes, has all the packages.
in_conda() { [[ -x ${CONDA_PREFIX:-/nonexistent}/bin/g++ && -x $CONDA_PREFIX/bin/cmake ]]; }

preset=default
if in_conda; then preset=conda; fi

need_packages() {
  in_conda && return
  if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
    echo "There is no apt here, so nothing is installed. This needs what Debian calls: $*" >&2
    for program in c++ cmake ninja; do
      command -v "$program" >/dev/null || { echo "Missing: $program" >&2 && exit 2; }
    done
    return
  fi
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  echo "Installing: ${missing[*]}" >&2
  if ((EUID != 0)); then
    command -v sudo >/dev/null || { echo "There is no sudo: install those as root." >&2 && exit 2; }
    as_root=(sudo)
  fi
  "${as_root[@]}" apt-get update -qq >&2 </dev/null
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2 </dev/null
}

# need_program NAME PACKAGE: unless NAME is on PATH, puts conda-forge's PACKAGE there.
need_program() {
  command -v "$1" >/dev/null || PATH=$("$root/scripts/conda-env.sh" "$2-env" "$2")/bin:$PATH
}
export CARGO_TARGET_DIR=$root/build/rust

# build_typescript FOLDER: installs and compiles the SDK, and with its compiler the worker there.
build_typescript() {
  need_program npm nodejs
  PATH=$root/sdk/typescript/node_modules/.bin:$PATH
  local package
  for package in "$root/sdk/typescript" "$1"; do (cd "$package" && npm ci --silent && tsc); done
}

# build PRESET [TARGET...]. Further CMake options go in the array `cmake_options`.
cmake_options=()
build() {
  local preset=$1
  shift
  if command -v ccache >/dev/null; then
    export CMAKE_CXX_COMPILER_LAUNCHER=ccache CCACHE_BASEDIR=$root
  fi
  {
    cmake -S "$root" --preset "$preset" --log-level=WARNING -DTENSORLAWS_REQUIRE_ALL=ON \
      "${cmake_options[@]}" >/dev/null &&
      cmake --build "$root/build/$preset" --parallel "$cores" ${1:+--target "$@"}
  } >&2 </dev/null || exit 2
}

# run_scripts FINDINGS LOGS: says which findings in that folder still reproduce. The caller defines
# `script FILE`, to print the command that runs one.
run_scripts() {
  local file command name status reason
  mkdir -p "$2"
  for file in "$1"/*.{py,rs,cjs,cpp}; do
    [[ -e $file ]] || continue
    command=$(script "$file")
    name=$(basename "$file")
    status=0
    (ulimit -c 0 && timeout 20 bash -c "$command; exit \$?") >"$2/$name.log" 2>&1 || status=$?
    if ((status == 0)); then
      echo "mended      $name"
    elif ((status == 124)) && ! grep -q 'Kind: hang' "$file"; then
      echo "too slow    $name"
    else
      # The last error, or else the last line, tells the defect from a script that could not run.
      reason=$(grep . "$2/$name.log"; grep '^[[:alnum:]_.]*Error' "$2/$name.log") || true
      printf 'reproduces  %s  %.80s\n' "$name" "${reason##*$'\n'}"
    fi
  done
}
