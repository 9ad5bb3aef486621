#include <algorithm>

#include "properties/mutants/fault.hpp"

namespace tensorlaws::detail::mutants {
namespace {

struct ReshapeTakesAViewForDense : Library {
  static constexpr About about{
      "reshape_takes_a_view_for_dense", "strided taken for dense",
      "A reshape relabels the storage of any view.",
      R"({"op": "from_values", "out": "a", "dims": [3], "values": [1, 2, 3]},
         {"op": "slice", "in": "a", "out": "b", "axis": 0, "step": 2},
         {"op": "reshape", "in": "b", "out": "c", "dims": [2]},
         {"op": "inspect", "in": "c"})"};

  Tensor reshape(Tensor& t, List dims) override { return as_dense(t, resolve(numel(t), dims)); }
};

struct EqualStridesCopyTheWholeSpan : Library {
  static constexpr About about{
      "equal_strides_copy_the_whole_span", "strided taken for dense",
      "An assign between equal strides also copies the gaps.",
      R"({"op": "from_values", "out": "a", "dims": [3], "values": [1, 2, 3]},
         {"op": "from_values", "out": "b", "dims": [3], "values": [4, 5, 6]},
         {"op": "slice", "in": "a", "out": "c", "axis": 0, "step": 2},
         {"op": "slice", "in": "b", "out": "d", "axis": 0, "step": 2},
         {"op": "assign", "in": "c", "from": "d"},
         {"op": "inspect", "in": "a"})"};

  void copy(const Tensor& to, const Tensor& from) override {
    if (to.strides != from.strides || numel(to) == 0) return Library::copy(to, from);
    const auto [first, last] = std::ranges::minmax(offsets(to));
    for (Int place = first; place <= last; ++place)
      cell(to, place) = cell(from, place - to.offset + from.offset);
  }
};

struct RepeatedHeadsMergeAsTiles : Library {
  static constexpr About about{
      "repeated_heads_merge_as_tiles", "strided taken for dense",
      "A reshape that merges a broadcast middle axis into the axis before it tiles the heads "
      "instead of repeating each.",
      R"({"op": "from_values", "out": "a", "dims": [2, 1, 2], "values": [1, 2, 3, 4]},
         {"op": "broadcast_to", "in": "a", "out": "b", "dims": [2, 2, 2]},
         {"op": "reshape", "in": "b", "out": "c", "dims": [4, 2]},
         {"op": "inspect", "in": "c"})",
      true};

  Tensor reshape(Tensor& t, List dims) override {
    Tensor result = Library::reshape(t, dims);
    if (count_of(t.dims) == 0) return result;
    for (Int k = 1; k + 1 < rank(t); ++k) {
      Ints merged = t.dims;
      merged[k - 1] *= merged[k];
      merged.erase(merged.begin() + k);
      if (t.strides[k] != 0 || t.dims[k] < 2 || merged != result.dims) continue;
      copy(result, Library::transpose(t, k - 1, k));
      break;
    }
    return result;
  }
};

struct AssignFillSourceSpansPitch : Library {
  static constexpr About about{"assign_fill_source_spans_pitch", "strided taken for dense",
                               "An assign of a broadcast scalar to a window of rows of 16 cells or "
                               "more fills one run from the window's start.",
                               R"({"op": "filled", "out": "a", "dims": [2, 17], "value": 0},
         {"op": "narrow", "in": "a", "out": "b", "axis": 1, "start": 0, "length": 16},
         {"op": "filled", "out": "c", "dims": [], "value": 7},
         {"op": "broadcast_to", "in": "c", "out": "d", "dims": [2, 16]},
         {"op": "assign", "in": "b", "from": "d"},
         {"op": "inspect", "in": "b"})",
                               true};

  void copy(const Tensor& to, const Tensor& from) override {
    const bool fill = rank(to) >= 2 && to.dims.back() >= 16 && to.strides.back() == 1 &&
                      std::ranges::all_of(from.strides, [](Int stride) { return stride == 0; });
    Library::copy(fill ? as_dense(to, to.dims) : to, from);
  }
};

[[maybe_unused]] const bool planted =
    plant<ReshapeTakesAViewForDense, EqualStridesCopyTheWholeSpan, RepeatedHeadsMergeAsTiles,
          AssignFillSourceSpansPitch>();

}  // namespace
}  // namespace tensorlaws::detail::mutants
