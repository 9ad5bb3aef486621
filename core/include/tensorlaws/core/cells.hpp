#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <ranges>
#include <string_view>
#include <utility>
#include <vector>

#include <tensorlaws/core/f32.hpp>

namespace tensorlaws {

/// A parameter that takes row-major cells as braces, or as any range of `F32` or `float`.
struct Cells {
  Cells(std::initializer_list<F32> cells) : list(cells) {}
  Cells(std::vector<F32> cells) : list(std::move(cells)) {}
  template <std::ranges::common_range Range, class Cell = std::ranges::range_value_t<Range>>
    requires std::same_as<Cell, F32> || std::same_as<Cell, float>
  Cells(const Range& cells) : list(std::ranges::begin(cells), std::ranges::end(cells)) {}

  /// A copy of the cells.
  std::vector<F32> list;
};

/// The cells that a case file gives as a pattern, so that a reported program pastes into a test.
/// Throws `std::invalid_argument` on an unknown pattern.
std::vector<float> pattern_cells(std::string_view pattern, std::int64_t count, std::uint32_t seed);

}  // namespace tensorlaws
