// Library: xtensor 0.27.1
// Request: `tril(ones<float>({1, 2, 2}))`
// Gives: `{{{1, 1}, {0, 0}}}`
// Right: `{{{1, 0}, {1, 1}}}`, as in NumPy
// Kind: silent, edge
// Upstream: none found

// `triu` and `tril` compare the first two coordinates of a cell, whatever the rank. They neither
// document nor check that the input is a matrix, so a batch of matrices is cut across the batch.

#include <xtensor/containers/xarray.hpp>
#include <xtensor/generators/xbuilder.hpp>

int main() {
  const xt::xarray<float> batch = xt::ones<float>({1, 2, 2});
  const xt::xarray<float> lower = xt::tril(batch);
  return lower(0, 0, 1) == 0 && lower(0, 1, 0) == 1 && lower(0, 1, 1) == 1 ? 0 : 1;
}
