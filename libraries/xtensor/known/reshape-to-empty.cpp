// Library: xtensor 0.27.1
// Request: `xarray<float>::from_shape({0, 3}).reshape(std::vector<long>{3, 0})`
// Gives: SIGFPE
// Right: an empty `[3, 0]`, as with an unsigned shape
// Kind: crash, edge
// Upstream: none found

// The signed overload takes the size modulo the product of the new extents, with no test for 0. So
// `[0, -1]` crashes too, which should be refused because any extent fits the -1.

#include <exception>
#include <vector>

#include <xtensor/containers/xarray.hpp>

int main() {
  auto a = xt::xarray<float>::from_shape({0, 3});
  a.reshape(std::vector<long>{3, 0});
  if (a.shape()[0] != 3 || a.shape()[1] != 0) return 1;
  try {
    a.reshape(std::vector<long>{0, -1});
  } catch (const std::exception&) {
    return 0;
  }
  return 1;
}
