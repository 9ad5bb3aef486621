// Library: xtensor 0.27.1
// Request: `xarray<float>{1, 2, 3, 4}.reshape({4, (1L << 62) + 1})`
// Gives: that shape, on a buffer of 4 cells
// Right: a refusal
// Kind: acceptance, extreme
// Upstream: none found

// That shape has 2^64 + 4 cells. `compute_size` does not check for overflow, whether the shape is
// signed or not. A signed product that wraps to 0, such as `[2^32, 2^32]`, gives the SIGFPE of
// reshape-to-empty.cpp.

#include <exception>
#include <vector>

#include <xtensor/containers/xarray.hpp>

int main() {
  xt::xarray<float> a = {1, 2, 3, 4};
  try {
    a.reshape(std::vector<long>{4, (1L << 62) + 1});
  } catch (const std::exception&) {
    return 0;
  }
  return 1;
}
