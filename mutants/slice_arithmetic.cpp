
#include "mutants/fault.hpp"

namespace tensorlaws::detail::mutants {
namespace {

struct BackwardSliceIsAFlippedForwardOne : Library {
  static constexpr About about{"backward_slice_is_a_flipped_forward_one", "slice arithmetic",
                               "A negative step takes the forward window and reverses it.",
                               R"({"op": "from_values", "out": "a", "dims": [2], "values": [1, 2]},
         {"op": "slice", "in": "a", "out": "b", "axis": 0, "step": -2},
         {"op": "inspect", "in": "b"})"};

  Tensor slice(Tensor& t, Int axis, Bound start, Bound stop, Int step) override {
    if (step >= -1 || step < -64) return Library::slice(t, axis, start, stop, step);
    Tensor window = Library::slice(t, axis, start, stop, -1);
    Tensor forward = Library::slice(window, axis, {}, {}, -1);
    Tensor stepped = Library::slice(forward, axis, {}, {}, -step);
    return Library::flip(stepped, axis);
  }
};

struct StopBelowTheStartClampsToZero : Library {
  static constexpr About about{"stop_below_the_start_clamps_to_zero", "slice arithmetic",
                               "A backward stop before the first cell leaves that cell out.",
                               R"({"op": "from_values", "out": "a", "dims": [1], "values": [1]},
         {"op": "slice", "in": "a", "out": "b", "axis": 0, "stop": -2, "step": -1})"};

  Tensor slice(Tensor& t, Int axis, Bound start, Bound stop, Int step) override {
    if (stop && *stop < -t.dims[wrap(axis, rank(t))]) stop = 0;
    return Library::slice(t, axis, start, stop, step);
  }
};

struct SteppedReversalOfReversalShifts : Library {
  static constexpr About about{
      "stepped_reversal_of_reversal_shifts", "slice arithmetic",
      "A backward slice with a step, of an axis already reversed with a step, is folded to start "
      "from the far end of its window.",
      R"({"op": "from_values", "out": "a", "dims": [7], "values": [1, 2, 3, 4, 5, 6, 7]},
         {"op": "slice", "in": "a", "out": "b", "axis": 0, "step": -2},
         {"op": "slice", "in": "b", "out": "c", "axis": 0, "step": -2},
         {"op": "inspect", "in": "c"})"};

  Tensor slice(Tensor& t, Int axis, Bound start, Bound stop, Int step) override {
    Tensor result = Library::slice(t, axis, start, stop, step);
    const Int k = wrap(axis, rank(t));
    if (k + 1 == rank(t) && t.strides[k] < -1 && step < -1 && result.dims[k] > 1) {
      const Int window = Library::slice(t, axis, start, stop, -1).dims[k];
      result.offset -= (window - 1) % -step * t.strides[k];
    }
    return result;
  }
};

struct TwoReversalsFoldToWrongPhase : Library {
  static constexpr About about{
      "two_reversals_fold_to_wrong_phase", "slice arithmetic",
      "A whole-axis backward slice of a reversed gappy axis is folded into a forward one, but "
      "counted from the far end.",
      R"({"op": "from_values", "out": "a", "dims": [7], "values": {"pattern": "counting", "count": 7}},
         {"op": "slice", "in": "a", "out": "b", "axis": 0, "step": -2},
         {"op": "slice", "in": "b", "out": "c", "axis": 0, "step": -2},
         {"op": "inspect", "in": "c"})"};

  Tensor slice(Tensor& t, Int axis, Bound start, Bound stop, Int step) override {
    Tensor result = Library::slice(t, axis, start, stop, step);
    const Int k = wrap(axis, rank(t));
    if (!start && !stop && step < -1 && t.strides[k] < -1 && result.dims[k] > 1) {
      result.offset -= (t.dims[k] - 1) % -step * t.strides[k];
    }
    return result;
  }
};

struct FusedStridedSlicesLoseFirstStep : Library {
  static constexpr About about{
      "fused_strided_slices_lose_first_step", "slice arithmetic",
      "A backward strided slice of an innermost axis that is already strided forwards forgets to "
      "scale its own step by the earlier one.",
      R"({"op": "from_values", "out": "a", "dims": [5], "values": {"pattern": "counting", "count": 5}},
         {"op": "slice", "in": "a", "out": "b", "axis": 0, "step": 2},
         {"op": "slice", "in": "b", "out": "c", "axis": 0, "step": -2},
         {"op": "inspect", "in": "c"})"};

  Tensor last;
  Int earlier = 1;

  Tensor slice(Tensor& t, Int axis, Bound start, Bound stop, Int step) override {
    Tensor result = Library::slice(t, axis, start, stop, step);
    const bool inner = wrap(axis, rank(t)) == rank(t) - 1 && result.dims.back() > 1;
    const bool fused =
        t.storage == last.storage && t.offset == last.offset && t.strides == last.strides;
    if (inner && fused && earlier > 1 && step < -1) result.strides.back() /= earlier;
    last = result;
    earlier = inner ? step : 1;
    return result;
  }
};

[[maybe_unused]] const bool slice_arithmetic_planted =
    plant<BackwardSliceIsAFlippedForwardOne, StopBelowTheStartClampsToZero,
          SteppedReversalOfReversalShifts, TwoReversalsFoldToWrongPhase,
          FusedStridedSlicesLoseFirstStep>();

}  // namespace
}  // namespace tensorlaws::detail::mutants
