#!/usr/bin/env bash
# Installs what is missing, builds everything, and runs every test. ARGS go to ctest.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

need_packages "${build_packages[@]}" "${test_packages[@]}"
build "$preset"
cd "$root"
exec ctest --preset "$preset" --parallel "$cores" "$@"
