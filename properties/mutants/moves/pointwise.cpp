#include <algorithm>

#include "properties/mutants/fault.hpp"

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

[[maybe_unused]] const bool planted = plant<PointwiseJudgesDensityBySpan>();

}  // namespace
}  // namespace tensorlaws::detail::mutants
