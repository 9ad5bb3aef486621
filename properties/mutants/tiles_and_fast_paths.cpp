#include <algorithm>

#include "properties/mutants/fault.hpp"

namespace tensorlaws::detail::mutants {
namespace {

struct OddTiledPermuteLosesItsLastCell : Library {
  static constexpr About about{
      "odd_tiled_permute_loses_its_last_cell", "tiles and fast paths",
      "A large permute with only odd extents loses its last cell.",
      R"({"op": "from_values", "out": "a", "dims": [3, 1201], "values": {"pattern": "counting", "count": 3603}},
         {"op": "permute", "in": "a", "out": "b", "axes": [1, 0]},
         {"op": "inspect", "in": "b"})"};

  Tensor permute(Tensor& t, List axes) override {
    Tensor view = Library::permute(t, axes);
    if (numel(t) < 3'600 || numel(t) % 2 == 0 || is_contiguous(view)) return view;
    const Tensor result = Library::clone(view);
    result.storage->back() = 0.f;
    return result;
  }
};

struct ChannelSplitDropsThePixelTail : Library {
  static constexpr About about{
      "channel_split_drops_the_pixel_tail", "tiles and fast paths",
      "NHWC to NCHW with 3 channels skips the pixels past the last 16.",
      R"({"op": "from_values", "out": "a", "dims": [1, 1, 17, 3], "values": {"pattern": "counting", "count": 51}},
         {"op": "permute", "in": "a", "out": "b", "axes": [0, 3, 1, 2]},
         {"op": "inspect", "in": "b"})"};

  Tensor permute(Tensor& t, List axes) override {
    Tensor view = Library::permute(t, axes);
    if (!std::ranges::equal(axes, Ints{0, 3, 1, 2}) || t.dims[3] != 3 || numel(t) == 0) return view;
    const Tensor result = Library::clone(view);
    const Int pixels = t.dims[1] * t.dims[2];
    if (pixels > 16) std::fill_n(result.storage->end() - pixels % 16, pixels % 16, 0.f);
    return result;
  }
};

struct RgbPlanarTailReadsFirstChannel : Library {
  static constexpr About about{
      "rgb_planar_tail_reads_first_channel", "tiles and fast paths",
      "The three-channel copy from interleaved to planar, from 1,024 pixels up, reads channel 0 "
      "for pixels after the last block of 16.",
      R"({"op": "from_values", "out": "a", "dims": [1, 33, 33, 3], "values": {"pattern": "counting", "count": 3267}},
         {"op": "permute", "in": "a", "out": "b", "axes": [0, 3, 1, 2]},
         {"op": "clone", "in": "b", "out": "c"},
         {"op": "inspect", "in": "c"})",
      true};

  void copy(const Tensor& to, const Tensor& from) override {
    Library::copy(to, from);
    if (rank(from) != 4 || count_of(from.dims) == 0 || from.dims[1] != 3 || from.strides[1] != 1 ||
        from.strides[3] != 3 || from.strides[2] != 3 * from.dims[3]) {
      return;
    }
    const Int pixels = from.dims[2] * from.dims[3];
    if (pixels < 1024) return;
    const Ints targets = offsets(to), sources = offsets(from);
    for (Int i = 0; i < std::ssize(sources); ++i) {
      if (i % pixels >= pixels / 16 * 16)
        cell(to, targets[i]) = cell(from, sources[i] - i / pixels % 3);
    }
  }
};

struct HeadSwapDropsOddToken : Library {
  static constexpr About about{
      "head_swap_drops_odd_token", "tiles and fast paths",
      "The copy that swaps tokens and heads, for head sizes that are multiples of 64, takes tokens "
      "in pairs and skips an odd last one.",
      R"({"op": "from_values", "out": "a", "dims": [1, 3, 2, 64], "values": {"pattern": "counting", "count": 384}},
         {"op": "permute", "in": "a", "out": "b", "axes": [0, 2, 1, 3]},
         {"op": "clone", "in": "b", "out": "c"},
         {"op": "inspect", "in": "c"})",
      true};

  void copy(const Tensor& to, const Tensor& from) override {
    Tensor target = to, source = from;
    if (rank(from) == 4 && count_of(from.dims) > 0 && from.dims[3] % 64 == 0 &&
        from.strides[3] == 1 && from.dims[1] > 1 && from.dims[2] > 1 &&
        from.strides[1] == from.dims[3] && from.strides[2] == from.dims[1] * from.dims[3]) {
      target.dims[2] = source.dims[2] = from.dims[2] / 2 * 2;
    }
    Library::copy(target, source);
  }
};

[[maybe_unused]] const bool planted =
    plant<OddTiledPermuteLosesItsLastCell, ChannelSplitDropsThePixelTail,
          RgbPlanarTailReadsFirstChannel, HeadSwapDropsOddToken>();

}  // namespace
}  // namespace tensorlaws::detail::mutants
