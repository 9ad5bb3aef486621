#!/usr/bin/env bash
# Builds a wheel that carries its shared libraries into build/wheel, and prints its path.
# It installs on any Linux whose glibc is as new as this one's.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

need_packages "${build_packages[@]}" python3 python3-venv
work=$root/build/wheel
rm -rf "$work"/raw "$work"/*.whl
export CMAKE_CXX_COMPILER_LAUNCHER=ccache CCACHE_BASEDIR=$root
{
  echo "Compiling the tool, which takes about five minutes on two idle cores."
  /usr/bin/python3 -m venv "$work/tools"
  "$work/tools/bin/pip" install --quiet auditwheel patchelf
  "$work/tools/bin/pip" wheel --verbose --no-deps --wheel-dir "$work/raw" \
    --config-settings build-dir="$work/cmake" "$root"
  PATH=$work/tools/bin:$PATH auditwheel repair --wheel-dir "$work" "$work"/raw/*.whl
} >&2
echo "$work"/*.whl
