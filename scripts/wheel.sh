#!/usr/bin/env bash
# Builds the tool, packs it with its shared libraries into a wheel in build/wheel, and prints its path.
# It installs on any Linux whose glibc is as new as this one's.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

need_packages "${build_packages[@]}" python3 python3-venv
build "$preset" tensorlaws_tool
work=$root/build/wheel
rm -rf "$work"/raw "$work"/*.whl
python=/usr/bin/python3
if in_conda; then python=$CONDA_PREFIX/bin/python; fi
{
  "$python" -m venv "$work/tools"
  "$work/tools/bin/pip" install --quiet auditwheel patchelf
  "$work/tools/bin/pip" wheel --quiet --no-deps --wheel-dir "$work/raw" \
    --config-settings build-dir="$work/cmake" \
    --config-settings cmake.define.TENSORLAWS_BUILT_TOOL="$root/build/$preset/bin/tensorlaws" "$root"
  PATH=$work/tools/bin:$PATH auditwheel repair --wheel-dir "$work" "$work"/raw/*.whl
} >&2
echo "$work"/*.whl
