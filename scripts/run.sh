#!/usr/bin/env bash
# Installs what is missing, builds the tool, and runs `tensorlaws ARGS` here. No ARGS means `check`.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

need_packages "${build_packages[@]}"
build "$preset" tensorlaws_tool
exec "$root/build/$preset/bin/tensorlaws" "${@:-check}"
