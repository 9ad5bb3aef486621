// Library: xtensor 0.27.1
// Request: `roll(xarray<float>::from_shape({0}), -1, 0)`
// Gives: a hang
// Right: an empty array
// Kind: hang, edge
// Upstream: mended, https://github.com/xtensor-stack/xtensor/pull/2922

// A negative shift is raised by the extent, in a loop that never ends on an empty axis. The adapter
// skips it, so there is no case file.

#include <xtensor/containers/xarray.hpp>
#include <xtensor/misc/xmanipulation.hpp>

int main() {
  auto a = xt::xarray<float>::from_shape({0});
  return xt::roll(a, -1, 0).size() == 0 ? 0 : 1;
}
