#include <algorithm>

#include "mutants/fault.hpp"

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
         {"op": "inspect", "in": "c"})"};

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
         {"op": "inspect", "in": "c"})"};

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

struct BatchedTransposeCornerOfFirstBatch : Library {
  static constexpr About about{
      "batched_transpose_corner_of_first_batch", "tiles and fast paths",
      "A batched transpose in tiles of 32 reads the corner that is ragged both ways from the first "
      "matrix.",
      R"({"op": "from_values", "out": "a", "dims": [2, 65, 65], "values": {"pattern": "counting", "count": 8450}},
         {"op": "transpose", "in": "a", "out": "b", "axes": [1, 2]},
         {"op": "clone", "in": "b", "out": "c"},
         {"op": "inspect", "in": "c"})"};

  void copy(const Tensor& to, const Tensor& from) override {
    Library::copy(to, from);
    if (rank(from) != 3 || from.dims[1] < 64 || from.dims[2] < 64) return;
    if (from.strides[1] != 1 || from.strides[2] != from.dims[1]) return;
    for (Int b = 1; b < from.dims[0]; ++b) {
      for (Int i = from.dims[1] / 32 * 32; i < from.dims[1]; ++i) {
        for (Int j = from.dims[2] / 32 * 32; j < from.dims[2]; ++j) {
          cell(to, locate(to, Ints{b, i, j})) = cell(from, locate(from, Ints{0, i, j}));
        }
      }
    }
  }
};

struct ParallelChunkRestartsReversedRow : Library {
  static constexpr About about{
      "parallel_chunk_restarts_reversed_row", "tiles and fast paths",
      "A copy split into chunks of 32,768 cells restarts a reversed row when a chunk begins in the "
      "middle of it.",
      R"({"op": "from_values", "out": "a", "dims": [10923, 3], "values": {"pattern": "counting", "count": 32769}},
         {"op": "flip", "in": "a", "out": "b", "axis": 1},
         {"op": "clone", "in": "b", "out": "c"},
         {"op": "inspect", "in": "c"})"};

  void copy(const Tensor& to, const Tensor& from) override {
    Library::copy(to, from);
    if (rank(from) < 2 || from.strides.back() != -1) return;
    const Int count = count_of(from.dims), width = from.dims.back();
    for (Int begin = 32768; begin < count; begin += 32768) {
      const Int column = begin % width;
      for (Int i = 0; i < std::min<Int>(width - column, 32768); ++i) {
        cell(to, locate_flat(to, begin + i)) = cell(from, locate_flat(from, begin - column + i));
      }
    }
  }
};

struct MirrorRgbVectorSwapsChannels : Library {
  static constexpr About about{
      "mirror_rgb_vector_swaps_channels", "tiles and fast paths",
      "The horizontal flip of a dense three-channel image at least 32 wide reverses the channels "
      "of the pixels left after blocks of 16.",
      R"({"op": "from_values", "out": "a", "dims": [1, 33, 3], "values": {"pattern": "counting", "count": 99}},
         {"op": "flip", "in": "a", "out": "b", "axis": 1},
         {"op": "inspect", "in": "b"})"};

  Tensor flip(Tensor& t, Int axis) override {
    Tensor view = Library::flip(t, axis);
    if (rank(t) != 3 || wrap(axis, 3) != 1 || t.dims[2] != 3 || t.dims[1] < 32 || !is_contiguous(t))
      return view;
    Tensor result = Library::clone(view);
    for (Int pixel = 0; pixel < count_of(t.dims) / 3; ++pixel) {
      if (pixel % t.dims[1] >= t.dims[1] / 16 * 16)
        std::swap(cell(result, 3 * pixel), cell(result, 3 * pixel + 2));
    }
    return result;
  }
};

struct BatchedTransposeCornerTileReused : Library {
  static constexpr About about{
      "batched_transpose_corner_tile_reused", "tiles and fast paths",
      "A batched transpose of matrices past two 32 by 32 tiles each way reads the ragged corner "
      "tile from the first matrix.",
      R"({"op": "from_values", "out": "a", "dims": [2, 65, 65], "values": {"pattern": "counting", "count": 8450}},
         {"op": "transpose", "in": "a", "out": "b", "axes": [1, 2]},
         {"op": "inspect", "in": "b"})"};

  Tensor transpose(Tensor& t, Int a, Int b) override {
    Tensor view = Library::transpose(t, a, b);
    const Int r = rank(t);
    if (r < 3 || wrap(a, r) + wrap(b, r) != 2 * r - 3 || !is_contiguous(t) || count_of(t.dims) == 0)
      return view;
    const Int h = view.dims[r - 2], w = view.dims[r - 1];
    if (h < 64 || w < 64) return view;
    Tensor result = Library::clone(view);
    for (Int i = h * w; i < count_of(t.dims); ++i) {
      if (i / w % h >= h / 32 * 32 && i % w >= w / 32 * 32)
        cell(result, i) = cell(result, i % (h * w));
    }
    return result;
  }
};

[[maybe_unused]] const bool tiles_and_fast_paths_planted =
    plant<OddTiledPermuteLosesItsLastCell, ChannelSplitDropsThePixelTail,
          RgbPlanarTailReadsFirstChannel, HeadSwapDropsOddToken, BatchedTransposeCornerOfFirstBatch,
          ParallelChunkRestartsReversedRow, MirrorRgbVectorSwapsChannels,
          BatchedTransposeCornerTileReused>();

}  // namespace
}  // namespace tensorlaws::detail::mutants
