#pragma once

#include <cstddef>
#include <cstring>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <type_traits>
#include <vector>

#include <tensorlaws/core/limits.hpp>

namespace tensorlaws {

/// A kernel's preconditions. It is sent nothing that breaks them.
struct KernelOptions {
  /// For a strided copy: the one rank to try, in place of 1 to 4.
  std::optional<Int> rank = {};
  /// Pinned extents, by axis: `{{3, 4}}` holds axis 3 at 4. For a permute they are the input's.
  std::map<Int, Int> extents = {};
  /// Both pointers are multiples of this many bytes, a power of two up to 4096.
  std::size_t alignment = 1;
  /// For a strided copy: no stride is negative, or 0.
  bool positive_strides = false;
  /// For a strided copy: the last stride is 1 on both sides.
  bool dense_last_axis = false;
};

namespace detail {

/// An element type, as the bytes that carry its value.
struct Element {
  std::size_t size = 0;
  /// Padding is left out, since a copy need not keep it.
  std::vector<std::size_t> value_bytes = {};
  /// Only 0 and 1 are values of a `bool`.
  bool is_bool = false;
};

template <class T>
Element element_of() {
  static_assert(std::is_trivially_copyable_v<T>,
                "tensorlaws: a kernel's elements must be trivially copyable");
  alignas(T) unsigned char bytes[sizeof(T)];
  std::memset(bytes, 0xff, sizeof(T));
#if __has_builtin(__builtin_clear_padding)
  __builtin_clear_padding(reinterpret_cast<T*>(bytes));
#endif
  Element element{sizeof(T), {}, std::is_same_v<T, bool>};
  for (std::size_t k = 0; k < sizeof(T); ++k) {
    if (bytes[k] == 0xff) element.value_bytes.push_back(k);
  }
  return element;
}

/// A kernel with its element type erased.
struct Kernel {
  using List = std::span<const Int>;

  Element element;
  KernelOptions options;
  /// Set for a permute, which ignores the strides.
  std::optional<Ints> axes;
  std::function<void(const void* in, List in_strides, void* out, List out_strides, List dims)> call;
};

}  // namespace detail
}  // namespace tensorlaws
