#pragma once

#include <cstddef>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include <tensorlaws/core/dtype.hpp>
#include <tensorlaws/core/limits.hpp>

// What the body of a kernel check asks for, in any language.
namespace tensorlaws {

/// A tensor that the body has drawn. Each converts to one.
struct TensorId {
  std::size_t number = 0;
};

struct ExtentOptions {
  Int min = 1;
  Int max = std::numeric_limits<Int>::max();
  Int multiple_of = 1;
};

struct LengthOptions {
  Int min = 0;
  Int max = std::numeric_limits<Int>::max();
};

/// A kernel's preconditions on one tensor. It is sent no layout that breaks them.
struct TensorOptions {
  /// The axes from this one on are dense. A negative axis counts from the end.
  std::optional<Int> dense_from = {};
  /// The pointer is a multiple of this many bytes, a power of two up to 4096.
  Int align = 1;
  /// It has the layout of that tensor, and the same pool.
  std::optional<TensorId> like = {};
  /// Its offsets may pass 2^31 elements.
  bool far = true;
  /// They may do so through one large stride, and not only as a pool.
  bool far_stride = true;
  /// No stride is negative, or 0.
  bool positive_strides = false;
  /// It may have untouched rows along `pool_axis`, before those of its model.
  bool pool = false;
  Int pool_axis = 0;
};

struct IndexOptions {
  /// The entries are positions along `axes` of that tensor, taken as one. Or they are `below`.
  std::optional<TensorId> into = {};
  Ints axes = {0};
  std::optional<Int> below = {};
  bool distinct = false;
  /// Some entries are this, which stands for no position.
  std::optional<Int> skip = {};
  /// Some entries count from the end.
  bool negative = false;
};

namespace detail {

/// An element type, as the bytes that carry its value.
struct Element {
  std::size_t size = 0;
  /// Padding is left out, since a copy need not keep it.
  std::vector<std::size_t> value_bytes = {};
  /// The type whose values it gets. Without one, its size decides.
  std::optional<Dtype> dtype = {};
  /// Only for a type that `dtype` does not name, such as "u16" or "f8e4m3".
  std::string name = {};
};

enum class TensorRole { input, inout, output, indices, table };

}  // namespace detail
}  // namespace tensorlaws
