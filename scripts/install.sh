#!/usr/bin/env bash
# Usage: scripts/install.sh [PREFIX]
# Installs what is missing, builds the tool and the C++ libraries, and copies them to PREFIX (~/.local).
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

need_packages "${build_packages[@]}"
build "$preset" tensorlaws_tool tensorlaws_gtest
cmake --install "$root/build/$preset" --prefix "${1:-$HOME/.local}" >/dev/null
echo "Installed in ${1:-$HOME/.local}" >&2
