#!/usr/bin/env bash
# Usage: scripts/conda-env.sh NAME ARGS...
# Makes build/NAME from conda-forge unless it is there, and prints its path. ARGS name the packages.
# Remove the folder to get newer versions.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

prefix=$root/build/$1
shift
if [[ ! -e $prefix/complete ]]; then
  conda=$(command -v micromamba || command -v mamba || command -v conda) || {
    echo "This needs micromamba, mamba or conda on PATH: see https://mamba.readthedocs.io" >&2
    exit 2
  }
  rm -rf "$prefix"
  # Not --quiet: with it, micromamba fails without saying why.
  "$conda" create --yes --prefix "$prefix" --override-channels --channel conda-forge "$@" >&2
  touch "$prefix/complete"
fi
echo "$prefix"
