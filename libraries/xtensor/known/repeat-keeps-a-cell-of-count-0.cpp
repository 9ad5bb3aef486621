// Library: xtensor 0.27.1
// Request: `repeat({1, 2, 3}, {0, 1, 1}, 0)`
// Gives: `{1, 3}`
// Right: `{2, 3}`
// Kind: silent, everyday
// Upstream: none found

#include <cstddef>
#include <vector>

#include <xtensor/containers/xarray.hpp>
#include <xtensor/misc/xmanipulation.hpp>

int main() {
  xt::xarray<float> a = {1, 2, 3}, right = {2, 3};
  xt::xarray<float> b = xt::repeat(a, std::vector<std::size_t>{0, 1, 1}, 0);
  return b == right ? 0 : 1;
}
