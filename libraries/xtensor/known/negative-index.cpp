// Library: xtensor 0.27.1
// Request: `strided_view(a, {1, -1})`
// Gives: the cell before row 1
// Right: the last cell of row 1
// Kind: silent, edge
// Upstream: reported, https://github.com/xtensor-stack/xtensor/pull/2808

// This is a missing feature that fails silently: `xt::view` takes negative indices
// (https://github.com/xtensor-stack/xtensor/pull/1979), and the pull request above proposes the
// same for strided views. On a vector, as in the first case file, the view starts before the
// buffer. `xt::dynamic_view` has the same defect. An assignment through one writes outside the
// buffer, so the adapter skips it.

#include <xtensor/containers/xarray.hpp>
#include <xtensor/views/xstrided_view.hpp>

int main() {
  xt::xarray<float> a = {{1, 2}, {3, 4}};
  return xt::strided_view(a, {1, -1})() == 4 ? 0 : 1;
}
