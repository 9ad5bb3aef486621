#pragma once

#include <initializer_list>
#include <span>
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

}  // namespace tensorlaws
