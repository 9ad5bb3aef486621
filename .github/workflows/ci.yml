name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  ci:
    # Each has a runner of its own, since a standard disk of 14 GB cannot hold all the libraries.
    # The stage `huge` is left out: it needs more memory than a standard runner has.
    strategy:
      fail-fast: false
      matrix:
        command:
          - run
          - full faults seeds debian
          - full kernels
          - full shipped-kernels
          - full packages clone
          - full figures
          - full clang sanitizers fuzz arm
          - full conda
          - full candle mlx ggml
          - full jax jax-false-alarms dask blosc2 zarr opencv-dnn
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 180
    env:
      PIP_NO_CACHE_DIR: 1
      CCACHE_MAXSIZE: 500M
    steps:
      - run: apt-get update -qq && apt-get install -y -qq git ca-certificates bzip2
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - uses: actions/cache@v4
        with:
          path: ~/.cache/ccache
          key: ccache-${{ strategy.job-index }}-${{ github.sha }}
          restore-keys: ccache-${{ strategy.job-index }}-
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      # On one file system, an environment is hard links to conda's cache, and no second copy.
      - run: CONDA_PKGS_DIRS="$GITHUB_WORKSPACE/build/conda-packages" .ci/${{ matrix.command }}
