#include <algorithm>

#include "mutants/fault.hpp"

namespace tensorlaws::detail::mutants {
namespace {

struct PointwiseJudgesDensityBySpan : Library {
  static constexpr About about{
      "pointwise_judges_density_by_span", "strided taken for dense",
      "A view whose strides never rise is read as dense if it spans as many cells as it has, "
      "though "
      "its gaps only make up for a broadcast axis.",
      R"({"op": "from_values", "out": "a", "dims": [4, 1], "values": [1, 2, 3, 4]},
         {"op": "slice", "in": "a", "out": "b", "axis": 0, "step": 3},
         {"op": "broadcast_to", "in": "b", "out": "c", "dims": [2, 2]},
         {"op": "pointwise", "in": "c", "out": "d"},
         {"op": "inspect", "in": "d"})"};

  Tensor pointwise(Tensor& t) override {
    const Ints places = offsets(t);
    const bool dense = !places.empty() && std::ranges::is_sorted(t.strides, std::greater{}) &&
                       places.back() - places.front() + 1 == std::ssize(places);
    Tensor read = dense ? as_dense(t, t.dims) : t;
    return Library::pointwise(read);
  }
};

struct PointwiseGapsCancelBroadcast : Library {
  static constexpr About about{
      "pointwise_gaps_cancel_broadcast", "strided taken for dense",
      "A view counts as dense when it spans as many cells as it has, so one whose gaps just make "
      "up "
      "for a broadcast axis is read straight through.",
      R"({"op": "from_values", "out": "a", "dims": [4], "values": [1, 2, 3, 4]},
         {"op": "slice", "in": "a", "out": "b", "axis": 0, "step": 3},
         {"op": "broadcast_to", "in": "b", "out": "c", "dims": [2, 2]},
         {"op": "pointwise", "in": "c", "out": "d"},
         {"op": "inspect", "in": "d"})"};

  Tensor pointwise(Tensor& t) override {
    if (numel(t) == 0) return Library::pointwise(t);
    Int span = 1;
    bool broadcast = false;
    for (Int k = 0; k < rank(t); ++k) {
      span += (t.dims[k] - 1) * t.strides[k];
      broadcast = broadcast || (t.dims[k] > 1 && t.strides[k] == 0);
    }
    Tensor source = broadcast && span == numel(t) ? as_dense(t, t.dims) : t;
    return Library::pointwise(source);
  }
};

[[maybe_unused]] const bool pointwise_planted =
    plant<PointwiseJudgesDensityBySpan, PointwiseGapsCancelBroadcast>();

}  // namespace
}  // namespace tensorlaws::detail::mutants
