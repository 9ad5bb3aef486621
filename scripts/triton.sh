#!/usr/bin/env bash
# Usage: scripts/triton.sh [VERSION]
# Installs Triton from PyPI for build/python-env, in a folder of its own, and prints that folder.
# With no version it takes the newest. Remove the folder to get a newer one.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

folder=$root/build/triton-${1:-newest}
if [[ ! -d $folder/triton ]]; then
  python=$("$root/scripts/python-env.sh")
  "$python" -m pip install --quiet --no-deps --target "$folder" "triton${1:+==$1}" >&2
fi
echo "$folder"
