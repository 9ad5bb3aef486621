# shellcheck shell=bash disable=SC2034
# What .ci/run and .ci/full share.
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../scripts/common.sh"
cd "$root" || exit

tool=build/default/bin/tensorlaws
briefly=(--cases 10 --max-cells 3000)

stage() { printf '\n==== %s (at %d s)\n' "$1" "$SECONDS"; }

unittests() {
  TOOL=$root/$tool TORCH_PYTHON=$root/build/python-env/bin/python PYTHONPATH=cli/tests:.ci:sdk/python/tests \
    "${interpreter:-/usr/bin/python3}" -B -m unittest --verbose "$@"
}
