# Everything that the build and the tests need, with no root:
#   conda env create --file environment.yml && conda activate tensorlaws && scripts/test.sh
name: tensorlaws
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gxx
  - cmake>=3.25
  - ninja
  - ccache
  - libboost-headers
  - cpp-expected
  - libhwy
  - rapidcheck
  - fmt
  - nlohmann_json
  - cli11
  - gtest
  - gmock
  # The tests, and the libraries that they check.
  - python
  - numpy
  - xtensor
  - eigen
