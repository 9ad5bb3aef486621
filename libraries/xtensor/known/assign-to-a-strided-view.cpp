// Library: xtensor 0.24.3
// Request: `strided_view(a, {all(), all()}) = b`
// Gives: the target unchanged, as C++20
// Right: the copy, as with C++17
// Kind: silent, everyday
// Upstream: mended by 0.27.1

// In xexpression_traits.hpp, the specialization of `xtype_for_shape` for a dynamic shape is guarded
// by `__cplusplus == 201703L`. Without it the assignment's temporary has a fixed rank of 4.
// Changing the guard to `>=` fixes it. The symptom depends on the build: with XTENSOR_ENABLE_ASSERT
// it throws "Cannot change dimension of xtensor", and without xtensor.hpp, which xadapt.hpp
// includes, it does not compile. `xt::pad` and `xt::tile` are built on this assignment, so as C++20
// they give wrong cells, throw, or corrupt the heap. The adapter skips both on this version.

#if __has_include(<xtensor/containers/xarray.hpp>)
#include <xtensor/containers/xarray.hpp>
#include <xtensor/containers/xtensor.hpp>
#include <xtensor/views/xstrided_view.hpp>
#else
#include <xtensor/xarray.hpp>
#include <xtensor/xstrided_view.hpp>
#include <xtensor/xtensor.hpp>
#endif

int main() {
  xt::xarray<float> a = {{1, 2, 3}, {4, 5, 6}}, b = {{7, 8, 9}, {10, 11, 12}};
  xt::strided_view(a, {xt::all(), xt::all()}) = b;
  return a == b ? 0 : 1;
}
