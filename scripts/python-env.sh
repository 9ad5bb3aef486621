#!/usr/bin/env bash
# Makes build/python-env: current NumPy, CPU PyTorch, pytest and the linters, from conda-forge.
# Prints the path of its interpreter. Remove the folder to get newer versions.
set -euo pipefail
prefix=$("$(dirname "$0")/conda-env.sh" python-env 'numpy>=2.5' pytorch-cpu ruff mypy \
  pip pytest pytest-xdist array-api-strict)
echo "$prefix/bin/python"
