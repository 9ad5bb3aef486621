
#include "properties/mutants/fault.hpp"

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
         {"op": "inspect", "in": "b"})",
      true};

  void copy(const Tensor& to, const Tensor& from) override {
    Tensor folded = to;
    if (rank(from) == 6 && count_of(from.dims) > 0 && from.dims[1] > 1 &&
        from.strides[0] == from.strides[1] * from.dims[1]) {
      folded.strides[0] = to.strides[1] * to.dims[1];
    }
    Library::copy(folded, from);
  }
};

[[maybe_unused]] const bool planted =
    plant<SelectNeverGivesAScalar, CopyHasFiveNestedLoops, SixAxisTargetFoldsBatch>();

}  // namespace
}  // namespace tensorlaws::detail::mutants
