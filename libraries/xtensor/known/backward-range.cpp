// Library: xtensor 0.27.1
// Request: `strided_view(a, {range(3, 1, 2)})`
// Gives: an extent of 2^64 - 1
// Right: an extent of 0
// Kind: silent, edge
// Upstream: mended, https://github.com/xtensor-stack/xtensor/pull/2927

// No index lies from 3 up to 1, but `xstepped_range` does not clamp a negative length.

#include <xtensor/containers/xarray.hpp>
#include <xtensor/views/xstrided_view.hpp>

int main() {
  xt::xarray<float> a = {1, 2, 3, 4, 5};
  return xt::strided_view(a, {xt::range(3, 1, 2)}).shape()[0] == 0 ? 0 : 1;
}
