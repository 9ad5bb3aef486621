#include <algorithm>

#include "mutants/fault.hpp"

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
         {"op": "inspect", "in": "b"})"};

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

struct InnerUnitAxisHidesRowGap : Library {
  static constexpr About about{
      "inner_unit_axis_hides_row_gap", "unit axes",
      "The contiguity test compares neighbouring axes and skips a pair with a unit axis, so a gap "
      "across one is missed.",
      R"({"op": "from_values", "out": "a", "dims": [2, 2, 2], "values": {"pattern": "counting", "count": 8}},
         {"op": "narrow", "in": "a", "out": "b", "axis": 1, "start": 0, "length": 1},
         {"op": "reshape", "in": "b", "out": "c", "dims": [4]},
         {"op": "inspect", "in": "c"})"};

  bool is_contiguous(const Tensor& t) override {
    if (Library::is_contiguous(t)) return true;
    if (t.dims.back() == 1 || t.strides.back() != 1) return false;
    for (Int k = 1; k < rank(t); ++k) {
      if (t.dims[k - 1] == 1) continue;
      if (t.dims[k] == 1 ? t.strides[k - 1] < t.dims.back()
                         : t.strides[k - 1] != t.strides[k] * t.dims[k])
        return false;
    }
    return true;
  }
};

struct OnePixelLayoutChangeKeepsShape : Library {
  static constexpr About about{
      "one_pixel_layout_change_keeps_shape", "unit axes",
      "The channels-last permute of a batch of 1 by 1 images moves nothing, and returns its input "
      "with the old shape.",
      R"({"op": "from_values", "out": "a", "dims": [2, 3, 1, 1], "values": {"pattern": "counting", "count": 6}},
         {"op": "permute", "in": "a", "out": "b", "axes": [0, 2, 3, 1]},
         {"op": "inspect", "in": "b"})"};

  Tensor permute(Tensor& t, List axes) override {
    Tensor result = Library::permute(t, axes);
    const bool channels_last = std::ranges::equal(axes, Ints{0, 2, 3, 1});
    return channels_last && t.dims[0] > 1 && t.dims[2] == 1 && t.dims[3] == 1 ? t : result;
  }
};

[[maybe_unused]] const bool unit_axes_planted =
    plant<SqueezeDropsEveryUnitAxis, BroadcastKeepsASlicedUnitStride, UnitMoveTestComparesExtents,
          InnerUnitAxisHidesRowGap, OnePixelLayoutChangeKeepsShape>();

}  // namespace
}  // namespace tensorlaws::detail::mutants
