#!/usr/bin/env bash
# Makes build/python-env: current NumPy, CPU PyTorch, ruff and mypy, from conda-forge.
# Prints the path of its interpreter. Remove the folder to get newer versions.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

prefix=$root/build/python-env
if [[ ! -e $prefix/complete ]]; then
  conda=$(command -v micromamba || command -v mamba || command -v conda) || {
    echo "This needs micromamba, mamba or conda on PATH: see https://mamba.readthedocs.io" >&2
    exit 2
  }
  rm -rf "$prefix"
  "$conda" create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge \
    'numpy>=2.5' pytorch-cpu ruff mypy >&2
  touch "$prefix/complete"
fi
echo "$prefix/bin/python"
