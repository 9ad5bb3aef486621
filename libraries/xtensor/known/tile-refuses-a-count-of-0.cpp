// Library: xtensor 0.27.1
// Request: `tile({1, 2, 3}, {0})`
// Gives: `broadcast_error`
// Right: an empty array, as in NumPy
// Kind: refusal, edge
// Upstream: none found

#include <cstddef>
#include <vector>

#include <xtensor/containers/xarray.hpp>
#include <xtensor/containers/xtensor.hpp>
#include <xtensor/misc/xpad.hpp>

int main() {
  xt::xarray<float> a = {1, 2, 3};
  return xt::tile(a, std::vector<std::size_t>{0}).size() == 0 ? 0 : 1;
}
