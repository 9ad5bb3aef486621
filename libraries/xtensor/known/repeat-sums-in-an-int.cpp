// Library: xtensor 0.24.3
// Request: `repeat(xarray<float>::from_shape({32769, 0}), 65535, 0)`
// Gives: an extent of 18446744071562100735
// Right: an extent of 2147516415
// Kind: silent, extreme
// Upstream: mended by 0.27.1

// The constructor of `xrepeat` starts `std::accumulate` from an `int`.

#if __has_include(<xtensor/containers/xarray.hpp>)
#include <xtensor/containers/xarray.hpp>
#include <xtensor/misc/xmanipulation.hpp>
#else
#include <xtensor/xarray.hpp>
#include <xtensor/xmanipulation.hpp>
#endif

int main() {
  auto a = xt::xarray<float>::from_shape({32769, 0});
  return xt::repeat(a, 65535, 0).shape()[0] == 2147516415 ? 0 : 1;
}
