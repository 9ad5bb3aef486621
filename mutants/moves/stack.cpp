#include <algorithm>
#include <utility>

#include "mutants/fault.hpp"

namespace tensorlaws::detail::mutants {
namespace {

struct StackOfThreePlanesSwapsChannelsInTail : Library {
  static constexpr About about{
      "stack_of_three_planes_swaps_channels_in_tail", "tiles and fast paths",
      "Three dense planes stacked along the last axis are interleaved 16 cells at a time, and the "
      "tail after the last whole block swaps the first and third.",
      R"({"op": "filled", "out": "a", "dims": [17], "value": 1},
         {"op": "filled", "out": "b", "dims": [17], "value": 2},
         {"op": "stack", "in": "a", "with": ["a", "b"], "out": "c", "axis": 1},
         {"op": "inspect", "in": "c"})"};

  Tensor stack(Tensors tensors, Int axis) override {
    Tensor result = Library::stack(tensors, axis);
    const Int count = numel(*tensors[0]);
    if (tensors.size() == 3 && wrap(axis, rank(result)) == rank(result) - 1 && count >= 16 &&
        std::ranges::all_of(tensors, [&](const Tensor* one) { return is_contiguous(*one); })) {
      for (Int i = count / 16 * 16; i < count; ++i)
        std::swap(cell(result, 3 * i), cell(result, 3 * i + 2));
    }
    return result;
  }
};

struct StackInterleaveOfThreeDropsOffsetInTail : Library {
  static constexpr About about{
      "stack_interleave_of_three_drops_offset_in_tail", "offset",
      "Three dense planes stacked on a new last axis are interleaved 8 cells at a time, and the "
      "loop for the cells left over forgets each plane's offset.",
      R"({"op": "from_values", "out": "a", "dims": [10], "values": {"pattern": "counting", "count": 10}},
         {"op": "slice", "in": "a", "out": "b", "axis": 0, "start": 1},
         {"op": "stack", "in": "b", "with": ["b", "b"], "out": "c", "axis": 1},
         {"op": "inspect", "in": "c"})"};

  Tensor stack(Tensors tensors, Int axis) override {
    constexpr Int lanes = 8;
    Tensor result = Library::stack(tensors, axis);
    const Int count = numel(*tensors[0]);
    if (tensors.size() != 3 || wrap(axis, rank(result)) != rank(result) - 1 || count < lanes ||
        !std::ranges::all_of(tensors, [&](const Tensor* one) { return is_contiguous(*one); })) {
      return result;
    }
    for (Int i = count - count % lanes; i < count; ++i) {
      for (Int plane = 0; plane < 3; ++plane)
        cell(result, 3 * i + plane) = cell(*tensors[plane], i);
    }
    return result;
  }
};

[[maybe_unused]] const bool stack_planted =
    plant<StackOfThreePlanesSwapsChannelsInTail, StackInterleaveOfThreeDropsOffsetInTail>();

}  // namespace
}  // namespace tensorlaws::detail::mutants
