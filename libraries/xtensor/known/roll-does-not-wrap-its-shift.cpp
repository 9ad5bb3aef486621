// Library: xtensor 0.27.1
// Request: `roll({1, 2, 3}, 4, 0)`
// Gives: SIGSEGV
// Right: a roll by 1
// Kind: crash, everyday
// Upstream: none found

// It writes outside its buffer, so the adapter skips it and there is no case file.

#include <xtensor/containers/xarray.hpp>
#include <xtensor/misc/xmanipulation.hpp>

int main() {
  xt::xarray<float> a = {1, 2, 3}, right = {3, 1, 2};
  return xt::roll(a, 4, 0) == right ? 0 : 1;
}
