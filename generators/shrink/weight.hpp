#pragma once

#include <compare>
#include <cstddef>

#include "generators/shrink/program_edit.hpp"

namespace tensorlaws::detail {

/// How hard a program is to read, in order of importance.
struct Weight {
  std::size_t steps = 0;
  double source_cells = 0;
  double cells = 0;
  std::size_t integers = 0;
  std::size_t negatives = 0;
  std::size_t unwieldy = 0;
  long double magnitude = 0;
  std::size_t inversions = 0;
  double values = 0;

  friend std::partial_ordering operator<=>(const Weight&, const Weight&) = default;
};

Weight weight_of(const ProgramEdit& edit);

/// Of the arguments alone.
Weight weight_of(const Op& op);

/// The value that weighs least at `index` of a list of cells.
F32 counting_cell(std::size_t index);

}  // namespace tensorlaws::detail
