#pragma once

#include <memory>
#include <span>
#include <type_traits>

#include <gtest/gtest.h>

#include <tensorlaws/gtest/kernel_case.hpp>

// Checks for one function over pointers. Call them inside a test: each case runs in a child that
// starts that test again. A failure is shrunk and saved.
namespace tensorlaws {

namespace detail {
testing::AssertionResult check_kernel(const Kernel& kernel);
testing::AssertionResult check_kernel(const KernelBody& body);
}  // namespace detail

/// Stands for a `testing::AssertionResult`. A failure that nobody looks at fails the test itself.
class KernelResult {
 public:
  KernelResult(const testing::AssertionResult& result) : state_(std::make_shared<Unread>(result)) {}

  operator testing::AssertionResult() const { return read(); }
  operator bool() const { return read(); }
  testing::AssertionResult operator!() const { return !read(); }
  const char* message() const { return state_->result.message(); }
  const char* failure_message() const { return message(); }

  template <class Text>
  KernelResult& operator<<(const Text& text) {
    state_->result << text;
    return *this;
  }

 private:
  struct Unread {
    explicit Unread(const testing::AssertionResult& given) : result(given) {}
    ~Unread();
    testing::AssertionResult result;
    bool is_read = false;
  };

  const testing::AssertionResult& read() const {
    state_->is_read = true;
    return state_->result;
  }

  std::shared_ptr<Unread> state_;
};

/// Checks any function that moves cells. `body(k)` draws from `k`, says with the reference what
/// must come out, and calls the kernel. Of the options, only `alignment` applies, to every tensor.
template <class T, class Function>
KernelResult check_kernel(Function&& body, const KernelOptions& options = {}) {
  static_assert(std::is_invocable_v<Function&, KernelCase<T>&>,
                "tensorlaws: the body must take (tensorlaws::KernelCase<T>& k)");
  return detail::check_kernel(detail::KernelBody{options, [&](detail::KernelRun& run) {
                                                   KernelCase<T> k(run);
                                                   body(k);
                                                 }});
}

/// Checks that `kernel(in, out, dims)` permutes a dense tensor of shape `dims` by `axes`.
template <class T, class Function>
KernelResult check_permute(const Ints& axes, Function&& kernel, const KernelOptions& options = {}) {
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
KernelResult check_strided_copy(Function&& kernel, const KernelOptions& options = {}) {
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
