// Library: xtensor 0.27.1
// Request: `strided_view(a, {range(0, 1, 0)})`
// Gives: SIGFPE
// Right: a refusal
// Kind: crash, invalid
// Upstream: none found

// Such a range has no length. The defect is only that nothing checks it, not even an assertion.

#include <exception>

#include <xtensor/containers/xarray.hpp>
#include <xtensor/views/xstrided_view.hpp>

int main() {
  xt::xarray<float> a = {1};
  try {
    xt::strided_view(a, {xt::range(0, 1, 0)});
  } catch (const std::exception&) {
    return 0;
  }
  return 1;
}
