#!/usr/bin/env bash
# Installs what is missing, builds the tool, and runs `tensorlaws ARGS` here. No ARGS means `check`.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

need_packages "${build_packages[@]}"
build default tensorlaws_tool
exec "$root/build/default/bin/tensorlaws" "${@:-check}"
