#!/usr/bin/env bash
# Usage: scripts/hunt-kernels.sh PACKAGE [FLAG...]
# Installs the pinned version of a package of Triton kernels, runs the script of each of its
# findings, and then its kernel checks, on 200 cases each. The flags are pytest's.
# TENSORLAWS_SEED=random hunts for more.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

package=${1:-}
folder=$root/libraries/$package
if [[ ! $package =~ ^[a-z0-9-]+$ || ! -e $folder/kernels.txt ]]; then
  echo "usage: scripts/hunt-kernels.sh PACKAGE [FLAG...], where PACKAGE is one of:" >&2
  dirname "$root"/libraries/*/kernels.txt | xargs -d '\n' basename -a >&2
  exit 2
fi
shift
need_packages "${build_packages[@]}"
build "$preset" tensorlaws_tool

prefix=$("$root/scripts/conda-env.sh" hunt-kernels pip pytest --file "$root/libraries/torch/conda.txt")
export PATH=$prefix/bin:$PATH
# Their own dependencies are for a GPU.
pip install --quiet --no-deps -r "$root/libraries/triton.txt" -r "$folder/kernels.txt" >&2

work=$root/build/hunts/$package
export PYTHONDONTWRITEBYTECODE=1 PYTHONPATH=$root/libraries:$folder
script() { printf 'python %q' "$1"; }
run_scripts "$folder/known" "$work"

[[ ! -d $folder/known ]] || export TENSORLAWS_KNOWN=$folder/known
export TENSORLAWS_SAVE=${TENSORLAWS_SAVE:-$work/failures} TENSORLAWS_CASES=${TENSORLAWS_CASES:-200}
PYTHONPATH+=:$root/build/$preset/share/tensorlaws/python
exec python -m pytest -p no:cacheprovider "$folder"/test_*.py "$@"
