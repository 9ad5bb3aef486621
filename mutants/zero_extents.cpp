#include <algorithm>
#include <cstdlib>
#include <utility>

#include "mutants/fault.hpp"

namespace tensorlaws::detail::mutants {
namespace {

struct InferredExtentDividesByZero : Library {
  static constexpr About about{
      "inferred_extent_divides_by_zero", "zero extents", "A -1 beside a 0 divides by zero.",
      R"({"op": "from_values", "out": "a", "dims": [3], "values": [1, 2, 3]},
         {"op": "reshape", "in": "a", "out": "b", "dims": [-1, 0]})"};

  Ints resolve(Int count, List dims) override {
    if (std::ranges::count(dims, -1) == 1 && std::ranges::count(dims, 0) > 0) std::abort();
    return Library::resolve(count, dims);
  }
};

struct EmptyPermuteKeepsItsShape : Library {
  static constexpr About about{"empty_permute_keeps_its_shape", "zero extents",
                               "A permute returns an empty tensor as it is.",
                               R"({"op": "from_values", "out": "a", "dims": [0, 1], "values": []},
         {"op": "permute", "in": "a", "out": "b", "axes": [1, 0]})"};

  Tensor permute(Tensor& t, List axes) override {
    const Tensor result = Library::permute(t, axes);
    return numel(t) == 0 ? t : result;
  }
};

struct ReshapeSecondZeroKeepsExtent : Library {
  static constexpr About about{"reshape_second_zero_keeps_extent", "zero extents",
                               "A reshape to the same rank takes only its first zero literally, "
                               "and a later one keeps the input's extent.",
                               R"({"op": "filled", "out": "a", "dims": [0, 2], "value": 1},
         {"op": "reshape", "in": "a", "out": "b", "dims": [0, 0]})"};

  Tensor reshape(Tensor& t, List dims) override {
    Tensor result = Library::reshape(t, dims);
    if (dims.size() != t.dims.size()) return result;
    bool seen = false;
    for (Int k = 0; k < rank(t); ++k) {
      if (dims[k] == 0 && std::exchange(seen, true)) result.dims[k] = t.dims[k];
    }
    return result;
  }
};

struct EmptyNarrowPastReversedEndRefused : Library {
  static constexpr About about{"empty_narrow_past_reversed_end_refused", "zero extents",
                               "A narrow of no cells at the end of a reversed axis is refused, "
                               "because its offset would be negative.",
                               R"({"op": "from_values", "out": "a", "dims": [2], "values": [1, 2]},
         {"op": "flip", "in": "a", "out": "b", "axis": 0},
         {"op": "narrow", "in": "b", "out": "c", "axis": 0, "start": 2, "length": 0})"};

  Tensor narrow(Tensor& t, Int axis, Int start, Int length) override {
    Tensor result = Library::narrow(t, axis, start, length);
    const Int k = wrap(axis, rank(t));
    if (count_of(t.dims) > 0)
      require(t.offset + (start < 0 ? start + t.dims[k] : start) * t.strides[k] >= 0);
    return result;
  }
};

struct EmptyBatchFoldingDividesByZero : Library {
  static constexpr About about{"empty_batch_folding_divides_by_zero", "zero extents",
                               "A permute above rank 4 that keeps the batch axis divides by the "
                               "size of one batch, which is 0 when an inner axis is empty.",
                               R"({"op": "filled", "out": "a", "dims": [2, 1, 0, 1, 1], "value": 1},
         {"op": "permute", "in": "a", "out": "b", "axes": [0, 2, 1, 3, 4]})"};

  Tensor permute(Tensor& t, List axes) override {
    Tensor result = Library::permute(t, axes);
    const bool folds =
        rank(t) > 4 && wrap(axes[0], rank(t)) == 0 && t.dims[0] > 1 && result.dims != t.dims;
    if (folds && count_of(t.dims) == 0) std::abort();
    return result;
  }
};

[[maybe_unused]] const bool zero_extents_planted =
    plant<InferredExtentDividesByZero, EmptyPermuteKeepsItsShape, ReshapeSecondZeroKeepsExtent,
          EmptyNarrowPastReversedEndRefused, EmptyBatchFoldingDividesByZero>();

}  // namespace
}  // namespace tensorlaws::detail::mutants
