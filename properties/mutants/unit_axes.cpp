#include <algorithm>

#include "properties/mutants/fault.hpp"

namespace tensorlaws::detail::mutants {
namespace {

struct SqueezeDropsEveryUnitAxis : Library {
  static constexpr About about{"squeeze_drops_every_unit_axis", "unit axes",
                               "A squeeze drops all unit axes, not the one named.",
                               R"({"op": "from_values", "out": "a", "dims": [1, 1], "values": [1]},
         {"op": "squeeze", "in": "a", "out": "b", "axis": 0})"};

  Tensor squeeze(Tensor& t, Int axis) override {
    Tensor result = Library::squeeze(t, axis);
    for (Int k = rank(result); k-- > 0;) {
      if (result.dims[k] == 1) result = Library::squeeze(result, k);
    }
    return result;
  }
};

struct BroadcastKeepsASlicedUnitStride : Library {
  static constexpr About about{
      "broadcast_keeps_a_sliced_unit_stride", "unit axes",
      "A unit axis that came from a slice keeps its stride in a broadcast.",
      R"({"op": "from_values", "out": "a", "dims": [2], "values": [1, 2]},
         {"op": "slice", "in": "a", "out": "b", "axis": 0, "stop": 1},
         {"op": "broadcast_to", "in": "b", "out": "c", "dims": [2]},
         {"op": "inspect", "in": "c"})"};

  Tensor broadcast_to(Tensor& t, List dims) override {
    Tensor result = Library::broadcast_to(t, dims);
    if (numel(t) < std::ssize(*t.storage))
      std::ranges::copy(t.strides, result.strides.end() - rank(t));
    return result;
  }
};

struct UnitMoveTestComparesExtents : Library {
  static constexpr About about{
      "unit_move_test_compares_extents", "unit axes",
      "A permute that moves a unit axis becomes a reshape if the other extents, not the other "
      "axes, keep their order.",
      R"({"op": "from_values", "out": "a", "dims": [1, 2, 2], "values": [1, 2, 3, 4]},
         {"op": "permute", "in": "a", "out": "b", "axes": [2, 1, 0]},
         {"op": "inspect", "in": "b"})",
      true};

  Tensor permute(Tensor& t, List axes) override {
    Tensor result = Library::permute(t, axes);
    Ints before = t.dims, after = result.dims;
    std::erase(before, 1);
    std::erase(after, 1);
    return t.dims != result.dims && before == after && is_contiguous(t)
               ? as_dense(result, result.dims)
               : result;
  }
};

[[maybe_unused]] const bool planted =
    plant<SqueezeDropsEveryUnitAxis, BroadcastKeepsASlicedUnitStride,
          UnitMoveTestComparesExtents>();

}  // namespace
}  // namespace tensorlaws::detail::mutants
