#include <algorithm>
#include <cmath>

#include "mutants/fault.hpp"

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
         {"op": "inspect", "in": "c"})"};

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
         {"op": "inspect", "in": "b"})"};

  void copy(const Tensor& to, const Tensor& from) override {
    const bool fill = rank(to) >= 2 && to.dims.back() >= 16 && to.strides.back() == 1 &&
                      std::ranges::all_of(from.strides, [](Int stride) { return stride == 0; });
    Library::copy(fill ? as_dense(to, to.dims) : to, from);
  }
};

struct CloneKeepsStridesWhenSpanIsCount : Library {
  static constexpr About about{
      "clone_keeps_strides_when_span_is_count", "strided taken for dense",
      "A clone keeps the strides of a view that spans as many cells as it has, even where gaps "
      "make up for a broadcast.",
      R"({"op": "from_values", "out": "a", "dims": [4], "values": [1, 2, 3, 4]},
         {"op": "slice", "in": "a", "out": "b", "axis": 0, "step": 3},
         {"op": "broadcast_to", "in": "b", "out": "c", "dims": [2, 2]},
         {"op": "clone", "in": "c", "out": "d"},
         {"op": "write_flat", "in": "d", "index": 0, "value": 9},
         {"op": "inspect", "in": "d"})"};

  Tensor clone(Tensor& t) override {
    Tensor result = Library::clone(t);
    const Ints places = offsets(t);
    if (places.empty()) return result;
    const auto [low, high] = std::ranges::minmax(places);
    if (high - low + 1 != std::ssize(places)) return result;
    for (Int i = low; i <= high; ++i) cell(result, i - low) = cell(t, i);
    result.strides = t.strides;
    result.offset = t.offset - low;
    return result;
  }
};

struct AssignMatchesStridesWithoutSign : Library {
  static constexpr About about{"assign_matches_strides_without_sign", "strided taken for dense",
                               "An assign between two column-major tensors copies in storage "
                               "order, even if the source has a reversed axis.",
                               R"({"op": "filled", "out": "a", "dims": [2, 2], "value": 0},
         {"op": "transpose", "in": "a", "out": "b", "axes": [0, 1]},
         {"op": "from_values", "out": "c", "dims": [2, 2], "values": [1, 2, 3, 4]},
         {"op": "transpose", "in": "c", "out": "d", "axes": [0, 1]},
         {"op": "flip", "in": "d", "out": "e", "axis": 0},
         {"op": "assign", "in": "b", "from": "e"},
         {"op": "inspect", "in": "b"})"};

  void assign(Tensor& target, Tensor& source) override {
    require(target.dims == source.dims);
    bool same = rank(target) > 1 && count_of(target.dims) > 0 && !is_contiguous(target);
    for (Int k = 0, stride = 1; same && k < rank(target); stride *= target.dims[k++]) {
      same = target.strides[k] == stride && std::abs(source.strides[k]) == stride;
    }
    Tensor from = same ? Tensor{source.storage, std::ranges::min(offsets(source)), target.dims,
                                target.strides}
                       : source;
    Library::assign(target, from);
  }
};

struct AlignedPlaneStepTakenForDense : Library {
  static constexpr About about{
      "aligned_plane_step_taken_for_dense", "strided taken for dense",
      "A reshape takes planes whose step is their size rounded up to 16 bytes for dense ones, and "
      "reads the gaps.",
      R"({"op": "from_values", "out": "a", "dims": [2, 4, 3], "values": {"pattern": "counting", "count": 24}},
         {"op": "narrow", "in": "a", "out": "b", "axis": 1, "start": 0, "length": 3},
         {"op": "reshape", "in": "b", "out": "c", "dims": [18]},
         {"op": "inspect", "in": "c"})"};

  Tensor reshape(Tensor& t, List dims) override {
    if (rank(t) == 3 && count_of(t.dims) > 0 && t.dims[1] > 1 && t.strides[2] == 1 &&
        t.strides[1] == t.dims[2] && t.strides[0] == (t.dims[1] * t.dims[2] + 3) / 4 * 4) {
      return as_dense(t, resolve(count_of(t.dims), dims));
    }
    return Library::reshape(t, dims);
  }
};

struct ThreeChannelStoreClobbersAlpha : Library {
  static constexpr About about{
      "three_channel_store_clobbers_alpha", "strided taken for dense",
      "An assign into three of four interleaved channels stores whole vectors for each 8 pixels, "
      "and zeroes the fourth channel.",
      R"({"op": "from_values", "out": "a", "dims": [8, 4], "values": {"pattern": "counting", "count": 32}},
         {"op": "narrow", "in": "a", "out": "b", "axis": 1, "start": 0, "length": 3},
         {"op": "from_values", "out": "c", "dims": [8, 3], "values": {"pattern": "counting", "count": 24}},
         {"op": "assign", "in": "b", "from": "c"},
         {"op": "inspect", "in": "a"})"};

  void assign(Tensor& target, Tensor& source) override {
    Library::assign(target, source);
    const Int r = rank(target);
    if (r < 2 || target.dims[r - 1] != 3 || target.strides[r - 1] != 1 ||
        target.strides[r - 2] != 4)
      return;
    if (target.offset % 4 != 0 || !is_contiguous(source)) return;
    Tensor pixels = Library::select(target, r - 1, 0);
    pixels.dims.back() -= pixels.dims.back() % 8;
    for (const Int place : offsets(pixels)) {
      if (place + 3 < std::ssize(*target.storage)) cell(target, place + 3) = 0.0F;
    }
  }
};

[[maybe_unused]] const bool strided_taken_for_dense_planted =
    plant<ReshapeTakesAViewForDense, EqualStridesCopyTheWholeSpan, RepeatedHeadsMergeAsTiles,
          AssignFillSourceSpansPitch, CloneKeepsStridesWhenSpanIsCount,
          AssignMatchesStridesWithoutSign, AlignedPlaneStepTakenForDense,
          ThreeChannelStoreClobbersAlpha>();

}  // namespace
}  // namespace tensorlaws::detail::mutants
