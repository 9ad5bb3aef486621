// Library: xtensor 0.27.1
// Request: `xarray<float>{1}.reshape({-1, -1})`
// Gives: extents near 2^64, as does `[-2, -3]` for 6 cells
// Right: a refusal
// Kind: acceptance, invalid
// Upstream: none found

// The signs cancel, so the count matches. The comment on `reshape` allows one -1. xtensor treats
// this as a precondition, and with XTENSOR_ENABLE_ASSERT it refuses `[-2, -3]`. It still takes
// `[-1, -1]`, because the assertion reads a -1 on axis 0 as "none yet".

#include <exception>
#include <vector>

#include <xtensor/containers/xarray.hpp>

int main() {
  const auto refuses = [](xt::xarray<float> a, std::vector<long> shape) {
    try {
      a.reshape(shape);
    } catch (const std::exception&) {
      return true;
    }
    return false;
  };
  return refuses({1}, {-1, -1}) && refuses({1, 2, 3, 4, 5, 6}, {-2, -3}) ? 0 : 1;
}
