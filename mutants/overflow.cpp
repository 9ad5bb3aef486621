#include <algorithm>
#include <limits>

#include "mutants/fault.hpp"

namespace tensorlaws::detail::mutants {
namespace {

struct CountWrapsAt32Bits : Library {
  static constexpr About about{"count_wraps_at_32_bits", "overflow",
                               "A reshape compares the counts modulo 2^32.",
                               R"({"op": "from_values", "out": "a", "dims": [0], "values": []},
         {"op": "reshape", "in": "a", "out": "b", "dims": [65536, 65536]})"};

  Ints resolve(Int count, List dims) override {
    std::uint32_t product = 1;
    for (const Int extent : dims) product *= static_cast<std::uint32_t>(extent);
    const bool plain =
        std::ranges::all_of(dims, [](Int extent) { return extent >= 0 && extent <= 0xffff'ffff; });
    return plain && product == count ? Ints(dims.begin(), dims.end())
                                     : Library::resolve(count, dims);
  }
};

struct SliceLengthOverflowsOnHugeStep : Library {
  static constexpr About about{"slice_length_overflows_on_huge_step", "overflow",
                               "A slice rounds its length up by adding the step, which overflows.",
                               R"({"op": "from_values", "out": "a", "dims": [2], "values": [1, 2]},
         {"op": "slice", "in": "a", "out": "b", "axis": 0, "step": 9223372036854775807})"};

  Tensor slice(Tensor& t, Int axis, Bound start, Bound stop, Int step) override {
    Tensor result = Library::slice(t, axis, start, stop, step);
    const Int k = wrap(axis, rank(t));
    const Int span = Library::slice(t, axis, start, stop, 1).dims[k];
    if (Int sum = 0; step > 0 && __builtin_add_overflow(span - 1, step, &sum)) result.dims[k] = 0;
    return result;
  }
};

struct ReverseStopInt32MaxIsOpen : Library {
  static constexpr About about{"reverse_stop_int32_max_is_open", "overflow",
                               "A backward slice takes a stop of the largest int32 for an absent "
                               "one, instead of clamping it.",
                               R"({"op": "from_values", "out": "a", "dims": [2], "values": [1, 2]},
         {"op": "slice", "in": "a", "out": "b", "axis": 0, "stop": 2147483647, "step": -1})"};

  Tensor slice(Tensor& t, Int axis, Bound start, Bound stop, Int step) override {
    if (stop == std::numeric_limits<std::int32_t>::max()) stop.reset();
    return Library::slice(t, axis, start, stop, step);
  }
};

struct FlatBoundCheckedInBytes : Library {
  static constexpr About about{
      "flat_bound_checked_in_bytes", "overflow",
      "A flat index into a dense tensor is checked as a byte offset, which wraps at 64 bits.",
      R"({"op": "from_values", "out": "a", "dims": [2], "values": [1, 2]},
         {"op": "read_flat", "in": "a", "index": 4611686018427387904})"};

  Int locate_flat(const Tensor& t, Int index) override {
    if (index < 0 || !is_contiguous(t)) return Library::locate_flat(t, index);
    const std::uint64_t bytes = static_cast<std::uint64_t>(index) * 4;
    return Library::locate_flat(t, static_cast<Int>(bytes / 4));
  }
};

struct SliceStepTimesStrideRefused : Library {
  static constexpr About about{
      "slice_step_times_stride_refused", "overflow",
      "A slice of a reversed axis is refused when its step times the stride overflows, though it "
      "keeps one cell.",
      R"({"op": "from_values", "out": "a", "dims": [2, 2], "values": [1, 2, 3, 4]},
         {"op": "flip", "in": "a", "out": "b", "axis": 0},
         {"op": "slice", "in": "b", "out": "c", "axis": 0, "step": 9223372036854775807})"};

  Tensor slice(Tensor& t, Int axis, Bound start, Bound stop, Int step) override {
    Tensor result = Library::slice(t, axis, start, stop, step);
    const Int k = wrap(axis, rank(t));
    Int stride = 0;
    if (t.strides[k] < 0 && result.dims[k] > 0)
      require(!__builtin_mul_overflow(t.strides[k], step, &stride));
    return result;
  }
};

struct InferredExtentDivisorIn32Bits : Library {
  static constexpr About about{
      "inferred_extent_divisor_in_32_bits", "overflow",
      "A reshape with -1 checks that each extent fits an int, but multiplies the known ones in 32 "
      "bits.",
      R"({"op": "from_values", "out": "a", "dims": [4], "values": {"pattern": "counting", "count": 4}},
         {"op": "reshape", "in": "a", "out": "b", "dims": [-1, 2147483647, 2147483647]})"};

  Ints resolve(Int count, List dims) override {
    const bool fit = std::ranges::all_of(dims, [](Int d) { return d >= -1 && d <= INT32_MAX; });
    if (!fit || count == 0 || std::ranges::count(dims, -1) != 1)
      return Library::resolve(count, dims);
    std::uint32_t known = 1;
    for (const Int d : dims) known *= d == -1 ? 1U : static_cast<std::uint32_t>(d);
    require(known != 0 && count % known == 0);
    Ints target(dims.begin(), dims.end());
    *std::ranges::find(target, -1) = count / known;
    return target;
  }
};

struct BackwardSliceCeilingWrapsInt : Library {
  static constexpr About about{
      "backward_slice_ceiling_wraps_int", "overflow",
      "A backward slice whose step fits an int rounds its length up in 32 bits, so a step near the "
      "least int gives nothing.",
      R"({"op": "from_values", "out": "a", "dims": [3], "values": {"pattern": "counting", "count": 3}},
         {"op": "slice", "in": "a", "out": "b", "axis": 0, "step": -2147483647},
         {"op": "inspect", "in": "b"})"};

  Tensor slice(Tensor& t, Int axis, Bound start, Bound stop, Int step) override {
    Tensor result = Library::slice(t, axis, start, stop, step);
    if (step >= 0 || step < -INT32_MAX) return result;
    const Int k = wrap(axis, rank(t));
    const Int span = Library::slice(t, axis, start, stop, -1).dims[k];
    if (span <= INT32_MAX && span - step - 1 > INT32_MAX) result.dims[k] = 0;
    return result;
  }
};

[[maybe_unused]] const bool overflow_planted =
    plant<CountWrapsAt32Bits, SliceLengthOverflowsOnHugeStep, ReverseStopInt32MaxIsOpen,
          FlatBoundCheckedInBytes, SliceStepTimesStrideRefused, InferredExtentDivisorIn32Bits,
          BackwardSliceCeilingWrapsInt>();

}  // namespace
}  // namespace tensorlaws::detail::mutants
