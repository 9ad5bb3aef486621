// Library: xtensor 0.24.3
// Request: `tile({1, 2, 3}, {0})`
// Gives: `broadcast_error`
// Right: an empty array, as in NumPy
// Kind: refusal, edge
// Upstream: none found

#include <cstddef>
#include <vector>

#include <xtensor/xarray.hpp>
#include <xtensor/xpad.hpp>
#include <xtensor/xtensor.hpp>

int main() {
  xt::xarray<float> a = {1, 2, 3};
  return xt::tile(a, std::vector<std::size_t>{0}).size() == 0 ? 0 : 1;
}
