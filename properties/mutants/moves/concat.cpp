#include <array>

#include "properties/mutants/fault.hpp"

namespace tensorlaws::detail::mutants {
namespace {

struct ConcatSecondBatchKeepsFirstLayouts : Library {
  static constexpr About about{
      "concat_second_batch_keeps_first_layouts", "stale state",
      "A concat copies 16 inputs to a batch, and a slot once marked dense stays so for the strided "
      "input that takes it in a later batch.",
      R"({"op": "from_values", "out": "a", "dims": [3], "values": [1, 2, 3]},
         {"op": "slice", "in": "a", "out": "b", "axis": 0, "step": 2},
         {"op": "concat", "in": "a", "out": "c", "axis": 0,
          "with": ["a", "a", "a", "a", "a", "a", "a", "a", "a", "a", "a", "a", "a", "a", "a", "b"]},
         {"op": "inspect", "in": "c"})"};

  Tensor concat(Tensors tensors, Int axis) override {
    std::array<bool, 16> slot_is_dense{};
    std::vector<Tensor> read(tensors.size());
    std::vector<Tensor*> inputs;
    for (std::size_t i = 0; i < tensors.size(); ++i) {
      const Tensor& one = *tensors[i];
      bool& dense = slot_is_dense[i % slot_is_dense.size()];
      dense = dense || is_contiguous(one);
      read[i] = dense ? as_dense(one, one.dims) : one;
      inputs.push_back(&read[i]);
    }
    return Library::concat(inputs, axis);
  }
};

struct ConcatJoinsNeighboursOfOtherStrides : Library {
  static constexpr About about{
      "concat_joins_neighbours_of_other_strides", "strided taken for dense",
      "Two views of one storage are copied as one when the second starts where the first ends, "
      "without comparing their strides.",
      R"({"op": "from_values", "out": "a", "dims": [4], "values": [1, 2, 3, 4]},
         {"op": "slice", "in": "a", "out": "b", "axis": 0, "stop": 1},
         {"op": "slice", "in": "a", "out": "c", "axis": 0, "start": 1, "step": 2},
         {"op": "concat", "in": "b", "with": ["c"], "out": "d", "axis": 0},
         {"op": "inspect", "in": "d"})"};

  Tensor concat(Tensors tensors, Int axis) override {
    Tensor result = Library::concat(tensors, axis);
    if (tensors.size() != 2 || numel(*tensors[0]) == 0) return result;
    const Tensor& first = *tensors[0];
    const Tensor& second = *tensors[1];
    const Int k = wrap(axis, rank(first));
    if (second.storage == first.storage && first.strides[k] > 0 &&
        second.offset == first.offset + first.dims[k] * first.strides[k]) {
      copy(result, {first.storage, first.offset, result.dims, first.strides});
    }
    return result;
  }
};

[[maybe_unused]] const bool planted =
    plant<ConcatSecondBatchKeepsFirstLayouts, ConcatJoinsNeighboursOfOtherStrides>();

}  // namespace
}  // namespace tensorlaws::detail::mutants
