#pragma once

#include <span>
#include <type_traits>

#include <gtest/gtest.h>

#include <tensorlaws/gtest/kernel_case.hpp>

// Checks for one function over pointers. Call them inside a test: each case runs in a child that
// starts that test again. A failure is shrunk and saved. No extent is 0.
namespace tensorlaws {

namespace detail {
testing::AssertionResult check_kernel(const Kernel& kernel);
testing::AssertionResult check_kernel(const KernelBody& body);
}  // namespace detail

/// Checks any function that moves cells. `body(k)` draws from `k`, says with the reference what
/// must come out, and calls the kernel. Of the options, only `alignment` applies.
template <class T, class Function>
testing::AssertionResult check_kernel(Function&& body, const KernelOptions& options = {}) {
  static_assert(std::is_invocable_v<Function&, KernelCase<T>&>,
                "tensorlaws: the body must take (tensorlaws::KernelCase<T>& k)");
  return detail::check_kernel(
      detail::KernelBody{detail::element_of<T>(), options, [&](detail::KernelRun& run) {
                           KernelCase<T> k(run);
                           body(k);
                         }});
}

/// Checks that `kernel(in, out, dims)` permutes a dense tensor of shape `dims` by `axes`.
template <class T, class Function>
testing::AssertionResult check_permute(const Ints& axes, Function&& kernel,
                                       const KernelOptions& options = {}) {
  using List = std::span<const Int>;
  static_assert(
      std::is_invocable_v<Function&, const T*, T*, List>,
      "tensorlaws: the kernel must take (const T* in, T* out, std::span<const std::int64_t> dims)");
  return detail::check_kernel(detail::Kernel{detail::element_of<T>(), options, axes,
                                             [&](const void* in, List, void* out, List, List dims) {
                                               kernel(static_cast<const T*>(in),
                                                      static_cast<T*>(out), dims);
                                             }});
}

/// Checks that `kernel(in, in_strides, out, out_strides, dims)` copies every element. Strides count
/// elements, each pointer is to coordinate 0, and the two never overlap.
template <class T, class Function>
testing::AssertionResult check_strided_copy(Function&& kernel, const KernelOptions& options = {}) {
  using List = std::span<const Int>;
  static_assert(
      std::is_invocable_v<Function&, const T*, List, T*, List, List>,
      "tensorlaws: the kernel must take (const T* in, in_strides, T* out, out_strides, dims), "
      "where each list is a std::span<const std::int64_t>");
  return detail::check_kernel(detail::Kernel{
      detail::element_of<T>(), options, std::nullopt,
      [&](const void* in, List in_strides, void* out, List out_strides, List dims) {
        kernel(static_cast<const T*>(in), in_strides, static_cast<T*>(out), out_strides, dims);
      }});
}

}  // namespace tensorlaws
