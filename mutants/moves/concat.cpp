#include <array>

#include "mutants/fault.hpp"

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

struct ConcatLaterBatchForgetsInnerSize : Library {
  static constexpr About about{
      "concat_later_batch_forgets_inner_size", "offset",
      "A concat copies 64 inputs to a batch, and a later batch starts at its position along the "
      "axis without multiplying it by the stride.",
      R"({"op": "filled", "out": "a", "dims": [1, 2], "value": 7},
         {"op": "concat", "in": "a", "out": "b", "axis": 0, "with": [
          "a", "a", "a", "a", "a", "a", "a", "a", "a", "a", "a", "a", "a", "a", "a", "a", "a", "a",
          "a", "a", "a", "a", "a", "a", "a", "a", "a", "a", "a", "a", "a", "a", "a", "a", "a", "a",
          "a", "a", "a", "a", "a", "a", "a", "a", "a", "a", "a", "a", "a", "a", "a", "a", "a", "a",
          "a", "a", "a", "a", "a", "a", "a", "a", "a", "a"]},
         {"op": "inspect", "in": "b"})"};

  Tensor concat(Tensors tensors, Int axis) override {
    constexpr std::size_t batch = 64;
    Tensor result = Library::concat(tensors, axis);
    if (tensors.size() <= batch) return result;
    axis = wrap(axis, rank(result));
    result = allocate(result.dims);
    Int start = 0;
    Int batch_start = 0;
    for (std::size_t i = 0; i < tensors.size(); start += tensors[i++]->dims[axis]) {
      if (i % batch == 0) batch_start = start;
      Tensor place = Library::narrow(result, axis, start - batch_start, tensors[i]->dims[axis]);
      place.offset += batch_start;
      copy(place, *tensors[i]);
    }
    return result;
  }
};

struct ConcatChannelsLastTestSkipsMiddleInputs : Library {
  static constexpr About about{
      "concat_channels_last_test_skips_middle_inputs", "permutation map",
      "A concat of images along their channels takes every dense input for channels-last when the "
      "first and the last are.",
      R"({"op": "from_values", "out": "a", "dims": [1, 2, 2, 2], "values": {"pattern": "counting", "count": 8}},
         {"op": "permute", "in": "a", "out": "b", "axes": [0, 3, 1, 2]},
         {"op": "concat", "in": "b", "with": ["a", "b"], "out": "c", "axis": 1},
         {"op": "inspect", "in": "c"})"};

  Tensor concat(Tensors tensors, Int axis) override {
    Tensor result = Library::concat(tensors, axis);
    if (rank(result) != 4 || wrap(axis, 4) != 1) return result;
    const auto pixels = [&](Tensor& t) { return Library::permute(t, Ints{0, 2, 3, 1}); };
    const auto channels_last = [&](Tensor& t) {
      return !is_contiguous(t) && is_contiguous(pixels(t));
    };
    if (!channels_last(*tensors.front()) || !channels_last(*tensors.back())) return result;
    Int start = 0;
    for (Tensor* one : tensors) {
      Tensor place = Library::narrow(result, 1, start, one->dims[1]);
      if (is_contiguous(*one)) copy(pixels(place), *one);
      start += one->dims[1];
    }
    return result;
  }
};

[[maybe_unused]] const bool concat_planted =
    plant<ConcatSecondBatchKeepsFirstLayouts, ConcatJoinsNeighboursOfOtherStrides,
          ConcatLaterBatchForgetsInnerSize, ConcatChannelsLastTestSkipsMiddleInputs>();

}  // namespace
}  // namespace tensorlaws::detail::mutants
