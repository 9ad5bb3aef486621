#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace tensorlaws {

/// One argument of a request. Every value is legal: a bad one is refused.
using Int = std::int64_t;

/// Extents, axes or a coordinate.
using Ints = std::vector<Int>;

/// The largest shapes that are accepted. An absent bound is no bound.
struct Limits {
  std::optional<Int> rank = {};
  std::optional<Int> extent = {};
  std::optional<Int> elements = {};

  friend constexpr bool operator==(const Limits&, const Limits&) = default;
};

inline constexpr Limits spec_limits{.rank = 4, .extent = 0xffff'ffff, .elements = 1 << 20};
inline constexpr Limits wide_limits{.rank = 8, .extent = 0xffff'ffff, .elements = 0xffff'ffff};
inline constexpr Limits no_limits{};

}  // namespace tensorlaws
