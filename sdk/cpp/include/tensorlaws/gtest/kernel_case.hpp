#pragma once

#include <functional>
#include <string_view>

#include <tensorlaws/adapter.hpp>
#include <tensorlaws/adapter/kernel.hpp>
#include <tensorlaws/reference.hpp>

namespace tensorlaws {
namespace detail {

/// A `KernelCase` with its element type erased.
class KernelRun {
 public:
  virtual ~KernelRun() = default;
  virtual Int extent(std::string_view name) = 0;
  virtual Int integer(std::string_view name, Int low, Int high) = 0;
  virtual const void* input(const Ints& dims, reference::Tensor& model) = 0;
  virtual F32 constant(const void* value) = 0;
  virtual void* output(const reference::Tensor& expected) = 0;
};

struct KernelBody {
  Element element;
  KernelOptions options;
  std::function<void(KernelRun&)> run;
};

}  // namespace detail

/// What the body of a `check_kernel` draws from. Every buffer is dense, and lasts until it returns.
template <class T>
class KernelCase {
 public:
  struct Input {
    const T* data = nullptr;
    /// For the reference's operations. Its cells stand for the elements, and are not their values.
    reference::Tensor model;
  };

  explicit KernelCase(detail::KernelRun& run) : run_(run) {}

  /// At least 1, and often at the edge of a tile.
  Int extent(std::string_view name) { return run_.extent(name); }
  /// From `low` to `high`, both included.
  Int integer(std::string_view name, Int low, Int high) { return run_.integer(name, low, high); }

  Input input(const Ints& dims) {
    Input made;
    made.data = static_cast<const T*>(run_.input(dims, made.model));
    return made;
  }

  /// The cell that stands for `value` in a model, as for a pad.
  F32 constant(const T& value) { return run_.constant(&value); }

  /// A buffer in which the kernel must leave `expected`.
  T* output(const reference::Tensor& expected) { return static_cast<T*>(run_.output(expected)); }

 private:
  detail::KernelRun& run_;
};

}  // namespace tensorlaws
