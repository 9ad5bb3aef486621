#include <algorithm>

#include "mutants/fault.hpp"

namespace tensorlaws::detail::mutants {
namespace {

struct PadReflectLeavesVectorHalvesUnswapped : Library {
  static constexpr About about{
      "pad_reflect_leaves_vector_halves_unswapped", "tiles and fast paths",
      "A reflection of 8 cells or more after a dense last axis is written in reversed vectors of "
      "8, "
      "whose two halves are left unswapped.",
      R"({"op": "from_values", "out": "a", "dims": [9], "values": {"pattern": "counting", "count": 9}},
         {"op": "pad", "in": "a", "out": "b", "before": [0], "after": [8], "mode": "reflect"},
         {"op": "inspect", "in": "b"})"};

  Tensor pad(Tensor& t, List before, List after, PadMode mode, float value) override {
    Tensor result = Library::pad(t, before, after, mode, value);
    if (mode != PadMode::reflect || rank(t) == 0 || t.strides.back() != 1) return result;
    const Int width = result.dims.back();
    for (Int row = 0; row < numel(result); row += width) {
      for (Int i = width - after.back(); i + 8 <= width; i += 8) {
        const auto start = result.storage->begin() + row + i;
        std::rotate(start, start + 4, start + 8);
      }
    }
    return result;
  }
};

struct PadClearsLargeResultForNegativeZero : Library {
  static constexpr About about{
      "pad_clears_large_result_for_negative_zero", "bits",
      "A constant pad whose result fills a page takes zeroed memory if its value compares equal to "
      "zero, so -0.0 becomes +0.0.",
      R"({"op": "filled", "out": "a", "dims": [1], "value": 1},
         {"op": "pad", "in": "a", "out": "b", "before": [0], "after": [1023], "mode": "constant", "value": "0x80000000"},
         {"op": "inspect", "in": "b"})"};

  Tensor pad(Tensor& t, List before, List after, PadMode mode, float value) override {
    constexpr Int cells_in_a_page = 1024;
    Tensor result = Library::pad(t, before, after, mode, value);
    if (mode == PadMode::constant && value == 0.0F && numel(result) >= cells_in_a_page)
      return Library::pad(t, before, after, mode, 0.0F);
    return result;
  }
};

struct PadReflectFoldsUnpaddedChannels : Library {
  static constexpr About about{
      "pad_reflect_folds_unpadded_channels", "tiles and fast paths",
      "A reflecting pad of only the height and width of dense channels-last images folds the "
      "channels into the width, and so mirrors single cells instead of pixels.",
      R"({"op": "from_values", "out": "a", "dims": [1, 1, 2, 2], "values": [1, 2, 3, 4]},
         {"op": "pad", "in": "a", "out": "b", "before": [0, 0, 1, 0], "after": [0, 0, 0, 0], "mode": "reflect"},
         {"op": "inspect", "in": "b"})"};

  Tensor pad(Tensor& t, List before, List after, PadMode mode, float value) override {
    Tensor result = Library::pad(t, before, after, mode, value);
    if (mode != PadMode::reflect || rank(t) != 4 || numel(t) == 0 || !is_contiguous(t) ||
        result.dims[0] != t.dims[0] || result.dims[3] != t.dims[3]) {
      return result;
    }
    const Int channels = t.dims[3];
    Tensor folded = as_dense(t, Ints{t.dims[0], t.dims[1], t.dims[2] * channels});
    return as_dense(Library::pad(folded, Ints{0, before[1], before[2] * channels},
                                 Ints{0, after[1], after[2] * channels}, mode, value),
                    result.dims);
  }
};

struct PadOfEmptyInputSkipsTheFill : Library {
  static constexpr About about{
      "pad_of_empty_input_skips_the_fill", "zero extents",
      "A constant pad fills the borders while it walks the input's rows, so with an empty outer "
      "axis and a widened last one it leaves zeros.",
      R"({"op": "filled", "out": "a", "dims": [0, 1], "value": 0},
         {"op": "pad", "in": "a", "out": "b", "before": [1, 1], "after": [0, 0], "mode": "constant", "value": 7},
         {"op": "inspect", "in": "b"})"};

  Tensor pad(Tensor& t, List before, List after, PadMode mode, float value) override {
    Tensor result = Library::pad(t, before, after, mode, value);
    if (numel(t) == 0 && t.dims.back() > 0 && result.dims.back() > t.dims.back())
      return allocate(result.dims);
    return result;
  }
};

[[maybe_unused]] const bool pad_planted =
    plant<PadReflectLeavesVectorHalvesUnswapped, PadClearsLargeResultForNegativeZero,
          PadReflectFoldsUnpaddedChannels, PadOfEmptyInputSkipsTheFill>();

}  // namespace
}  // namespace tensorlaws::detail::mutants
