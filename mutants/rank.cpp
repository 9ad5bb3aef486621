#include <algorithm>

#include "mutants/fault.hpp"

namespace tensorlaws::detail::mutants {
namespace {

struct SelectNeverGivesAScalar : Library {
  static constexpr About about{"select_never_gives_a_scalar", "rank",
                               "A select from a vector keeps a unit axis.",
                               R"({"op": "from_values", "out": "a", "dims": [1], "values": [1]},
         {"op": "select", "in": "a", "out": "b", "axis": 0, "index": 0})"};

  Tensor select(Tensor& t, Int axis, Int index) override {
    Tensor result = Library::select(t, axis, index);
    return result.dims.empty() ? Library::unsqueeze(result, 0) : result;
  }
};

struct CopyHasFiveNestedLoops : Library {
  static constexpr About about{
      "copy_has_five_nested_loops", "rank",
      "The copy of a strided tensor loops over five axes at most.",
      R"({"op": "from_values", "out": "a", "dims": [2, 1, 1, 1, 1, 1], "values": [1, 2]},
         {"op": "flip", "in": "a", "out": "b", "axis": 0},
         {"op": "clone", "in": "b", "out": "c"},
         {"op": "inspect", "in": "c"})"};

  void copy(const Tensor& to, const Tensor& from) override {
    Tensor part = from;
    if (rank(from) > 5 && !is_contiguous(from)) part.dims[0] = 1;
    Library::copy(to, part);
  }
};

struct SixAxisTargetFoldsBatch : Library {
  static constexpr About about{
      "six_axis_target_folds_batch", "rank",
      "A copy at rank 6 folds the two outer axes into one whenever the source's strides allow, "
      "whatever the target's are.",
      R"({"op": "filled", "out": "a", "dims": [2, 2, 1, 1, 1, 1], "value": 0},
         {"op": "slice", "in": "a", "out": "b", "axis": 0, "step": -1},
         {"op": "from_values", "out": "c", "dims": [2, 2, 1, 1, 1, 1], "values": [1, 2, 3, 4]},
         {"op": "assign", "in": "b", "from": "c"},
         {"op": "inspect", "in": "b"})"};

  void copy(const Tensor& to, const Tensor& from) override {
    Tensor folded = to;
    if (rank(from) == 6 && count_of(from.dims) > 0 && from.dims[1] > 1 &&
        from.strides[0] == from.strides[1] * from.dims[1]) {
      folded.strides[0] = to.strides[1] * to.dims[1];
    }
    Library::copy(folded, from);
  }
};

struct SixUnmergedAxesLoseOutermost : Library {
  static constexpr About about{
      "six_unmerged_axes_lose_outermost", "rank",
      "The copy has five source strides, so when six axes remain after merging it repeats the "
      "first block.",
      R"({"op": "from_values", "out": "a", "dims": [2, 2, 2, 2, 2, 2], "values": {"pattern": "counting", "count": 64}},
         {"op": "permute", "in": "a", "out": "b", "axes": [5, 4, 3, 2, 1, 0]},
         {"op": "clone", "in": "b", "out": "c"},
         {"op": "inspect", "in": "c"})"};

  void copy(const Tensor& to, const Tensor& from) override {
    bool unmerged = rank(from) == 6 && std::ranges::min(from.dims) > 1;
    for (Int k = 1; unmerged && k < 6; ++k)
      unmerged = from.strides[k - 1] != from.strides[k] * from.dims[k];
    Tensor source = from;
    if (unmerged) source.strides[0] = 0;
    Library::copy(to, source);
  }
};

struct RankSixCopyFoldsOuterAxes : Library {
  static constexpr About about{
      "rank_six_copy_folds_outer_axes", "rank",
      "The strided copy has five loops, and folds the two outer axes of a rank-6 source even if "
      "they are not adjacent in memory.",
      R"({"op": "from_values", "out": "a", "dims": [2, 2, 2, 2, 2, 2], "values": {"pattern": "counting", "count": 64}},
         {"op": "transpose", "in": "a", "out": "b", "axes": [0, 1]},
         {"op": "clone", "in": "b", "out": "c"},
         {"op": "inspect", "in": "c"})"};

  void copy(const Tensor& to, const Tensor& from) override {
    Tensor source = from;
    const bool six = rank(from) == 6 && std::ranges::all_of(from.dims, [](Int d) { return d > 1; });
    if (six && from.strides[0] > 0 && from.strides[1] > 0)
      source.strides[0] = from.strides[1] * from.dims[1];
    Library::copy(to, source);
  }
};

[[maybe_unused]] const bool rank_planted =
    plant<SelectNeverGivesAScalar, CopyHasFiveNestedLoops, SixAxisTargetFoldsBatch,
          SixUnmergedAxesLoseOutermost, RankSixCopyFoldsOuterAxes>();

}  // namespace
}  // namespace tensorlaws::detail::mutants
