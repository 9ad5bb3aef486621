#!/usr/bin/env bash
# Installs what is missing, builds everything, and runs the tests. ARGS go to ctest.
# With none, the tests labelled slow are left out.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

need_packages "${build_packages[@]}" "${test_packages[@]}"
build "$preset"
cd "$root"
(($#)) || set -- --label-exclude slow
exec ctest --preset "$preset" --parallel "$cores" "$@"
