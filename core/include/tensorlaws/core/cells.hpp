#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include <tensorlaws/core/f32.hpp>

namespace tensorlaws {

/// A parameter that takes row-major cells as braces, or as a vector or span of `F32` or `float`.
struct Cells {
  Cells(std::initializer_list<F32> cells) : list(cells) {}
  Cells(std::vector<F32> cells) : list(std::move(cells)) {}
  Cells(std::span<const F32> cells) : list(cells.begin(), cells.end()) {}
  Cells(const std::vector<float>& cells) : list(cells.begin(), cells.end()) {}
  Cells(std::span<const float> cells) : list(cells.begin(), cells.end()) {}

  std::vector<F32> list;
};

/// The cells that a case file gives as a pattern, so that a reported program pastes into a test.
/// Throws `std::invalid_argument` on an unknown pattern.
std::vector<float> pattern_cells(std::string_view pattern, std::int64_t count, std::uint32_t seed);

}  // namespace tensorlaws
