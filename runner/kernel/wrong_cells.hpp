#pragma once

#include <deque>
#include <optional>
#include <span>

#include "runner/kernel/drawn_tensor.hpp"

namespace tensorlaws::detail {

struct CellsToJudge {
  const std::string& name;
  const Ints& dims;
  const Element& element;
  std::span<const std::byte> wanted;
  std::span<const std::byte> got;
  /// What they were before the kernel ran. Empty for a result, which starts as poison.
  std::span<const std::byte> before;
};

/// The first wrong cell, and where among `tensors` its value came from.
std::optional<KernelFault> wrong_cell(const CellsToJudge& cells,
                                      const std::deque<DrawnTensor>& tensors, bool is_second_run);

}  // namespace tensorlaws::detail
