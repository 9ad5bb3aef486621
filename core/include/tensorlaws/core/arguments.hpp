#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <variant>
#include <vector>

#include <tensorlaws/core/limits.hpp>

// The arguments that are more than integers.
namespace tensorlaws {

/// What a `pad` puts beside `1 2 3`, with two cells on each side.
enum class PadMode {
  constant,  ///< `v v 1 2 3 v v`
  edge,      ///< `1 1 1 2 3 3 3`
  reflect,   ///< `3 2 1 2 3 2 1`
  wrap,      ///< `2 3 1 2 3 1 2`
};

/// A byte for each entry: 0 is false, and any other is true. An adapter is sent only 0 and 1.
using Mask = std::vector<std::uint8_t>;

/// The items of a subscript, besides an integer.
namespace item {

/// Python's `start:stop:step`.
struct Slice {
  std::optional<Int> start = {};
  std::optional<Int> stop = {};
  Int step = 1;
};

/// Those positions of an axis, in that order.
struct List {
  Ints indices;
};

/// The positions of an axis whose entry is true.
struct Masked {
  Mask mask;
};

/// Adds a unit axis, and takes none.
struct NewAxis {};

/// Stands for every axis that no item takes.
struct Ellipsis {};

}  // namespace item

using SubscriptItem =
    std::variant<Int, item::Slice, item::List, item::Masked, item::NewAxis, item::Ellipsis>;

/// What stands between the brackets of `t[...]`.
using Subscript = std::vector<SubscriptItem>;

namespace detail {

inline constexpr std::array<std::string_view, 4> pad_mode_names{"constant", "edge", "reflect",
                                                                "wrap"};

constexpr std::string_view name_of(PadMode mode) {
  return pad_mode_names.at(static_cast<std::size_t>(mode));
}

constexpr std::optional<PadMode> pad_mode_named(std::string_view name) {
  for (std::size_t k = 0; k < pad_mode_names.size(); ++k) {
    if (pad_mode_names[k] == name) return static_cast<PadMode>(k);
  }
  return std::nullopt;
}

/// For an item of a subscript or of a pick.
inline constexpr auto is_ellipsis = [](const auto& one) {
  return std::holds_alternative<item::Ellipsis>(one);
};

inline bool takes_an_axis(const SubscriptItem& one) {
  return !is_ellipsis(one) && !std::holds_alternative<item::NewAxis>(one);
}

/// A list or a mask, which no strides can express.
inline bool picks_positions(const SubscriptItem& one) {
  return std::holds_alternative<item::List>(one) || std::holds_alternative<item::Masked>(one);
}

}  // namespace detail
}  // namespace tensorlaws
