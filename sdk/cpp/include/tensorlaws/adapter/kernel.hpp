#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include <tensorlaws/core/kernel_terms.hpp>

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

template <class T>
using Bytes = std::array<unsigned char, sizeof(T)>;

#if __has_builtin(__builtin_clear_padding)
template <class T>
void clear_padding(Bytes<T>& bytes) {
  __builtin_clear_padding(reinterpret_cast<T*>(bytes.data()));
}
#else
/// Padding has no value, so a constant expression cannot read it.
template <class T, std::size_t k>
concept HasValueAt = requires {
  typename std::integral_constant<int, std::bit_cast<Bytes<T> >(std::bit_cast<T>(Bytes<T>{}))[k]>;
};

/// It leaves alone a type that no constant expression can cast, such as one with a pointer.
template <class T>
void clear_padding(Bytes<T>& bytes) {
  if constexpr (!std::has_unique_object_representations_v<T> && HasValueAt<T, 0>) {
    [&]<std::size_t... k>(std::index_sequence<k...>) {
      bytes = {(HasValueAt<T, k> ? bytes[k] : static_cast<unsigned char>(0))...};
    }(std::make_index_sequence<sizeof(T)>());
  }
}
#endif

template <class T>
Element element_of() {
  static_assert(std::is_trivially_copyable_v<T>,
                "tensorlaws: a kernel's elements must be trivially copyable");
  alignas(T) Bytes<T> bytes;
  bytes.fill(0xff);
  clear_padding<T>(bytes);
  Element element{sizeof(T), {}, dtype_of<T>()};
  if (std::is_unsigned_v<T> && !element.dtype) element.name = 'u' + std::to_string(8 * sizeof(T));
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
