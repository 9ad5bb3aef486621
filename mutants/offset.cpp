
#include "mutants/fault.hpp"

namespace tensorlaws::detail::mutants {
namespace {

struct SqueezeForgetsOffset : Library {
  static constexpr About about{"squeeze_forgets_offset", "offset",
                               "A squeeze of a view starts at its parent's first cell.",
                               R"({"op": "from_values", "out": "a", "dims": [2], "values": [1, 2]},
         {"op": "slice", "in": "a", "out": "b", "axis": 0, "start": 1},
         {"op": "squeeze", "in": "b", "out": "c", "axis": 0},
         {"op": "inspect", "in": "c"})"};

  Tensor squeeze(Tensor& t, Int axis) override {
    Tensor result = Library::squeeze(t, axis);
    result.offset = 0;
    return result;
  }
};

struct WriteTouchesItsNeighbour : Library {
  static constexpr About about{"write_touches_its_neighbour", "offset",
                               "A write is as wide as two cells.",
                               R"({"op": "from_values", "out": "a", "dims": [2], "values": [1, 2]},
         {"op": "write", "in": "a", "at": [0], "value": 0},
         {"op": "inspect", "in": "a"})"};

  void write(Tensor& t, List at, float value) override {
    const Int place = locate(t, at);
    cell(t, place) = value;
    if (place + 1 < std::ssize(*t.storage)) cell(t, place + 1) = value;
  }
};

struct VectorStoreRoundsTargetDown : Library {
  static constexpr About about{"vector_store_rounds_target_down", "offset",
                               "A dense copy of 256 cells or more in whole vectors checks only the "
                               "source's alignment, and rounds the target's start down.",
                               R"({"op": "filled", "out": "a", "dims": [257], "value": 0},
         {"op": "slice", "in": "a", "out": "b", "axis": 0, "start": 1},
         {"op": "filled", "out": "c", "dims": [256], "value": 7},
         {"op": "assign", "in": "b", "from": "c"},
         {"op": "inspect", "in": "b"})"};

  void copy(const Tensor& to, const Tensor& from) override {
    const Int count = count_of(from.dims);
    Tensor target = to;
    if (count >= 256 && count % 4 == 0 && from.offset % 4 == 0 && is_contiguous(from) &&
        is_contiguous(to)) {
      target.offset -= target.offset % 4;
    }
    Library::copy(target, from);
  }
};

struct VectorCopyAssumesEqualAlignment : Library {
  static constexpr About about{"vector_copy_assumes_equal_alignment", "offset",
                               "A long dense copy that peels cells to align its target then rounds "
                               "the source address down as well.",
                               R"({"op": "filled", "out": "a", "dims": [257], "value": 0},
         {"op": "slice", "in": "a", "out": "b", "axis": 0, "start": 1},
         {"op": "from_values", "out": "c", "dims": [256], "values": {"pattern": "counting", "count": 256}},
         {"op": "assign", "in": "b", "from": "c"},
         {"op": "inspect", "in": "b"})"};

  void copy(const Tensor& to, const Tensor& from) override {
    Library::copy(to, from);
    const Int count = count_of(to.dims);
    if (count < 256 || to.offset % 4 == 0 || !is_contiguous(to) || !is_contiguous(from)) return;
    for (Int i = 4 - to.offset % 4; i + 4 <= count; i += 4) {
      for (Int lane = 0; lane < 4; ++lane)
        cell(to, to.offset + i + lane) = cell(from, (from.offset + i) / 4 * 4 + lane);
    }
  }
};

struct PackedChannelCropRoundsStart : Library {
  static constexpr About about{
      "packed_channel_crop_rounds_start", "offset",
      "A crop of a multiple of 4 channels from a dense image packed by 4 rounds its first channel "
      "down to a pack.",
      R"({"op": "from_values", "out": "a", "dims": [8, 2, 2], "values": {"pattern": "counting", "count": 32}},
         {"op": "narrow", "in": "a", "out": "b", "axis": 0, "start": 1, "length": 4},
         {"op": "inspect", "in": "b"})"};

  Tensor narrow(Tensor& t, Int axis, Int start, Int length) override {
    Tensor result = Library::narrow(t, axis, start, length);
    if (rank(t) == 3 && wrap(axis, 3) == 0 && t.dims[0] % 4 == 0 && length > 0 && length % 4 == 0 &&
        is_contiguous(t)) {
      result.offset -= wrap(start, t.dims[0]) % 4 * t.strides[0];
    }
    return result;
  }
};

[[maybe_unused]] const bool offset_planted =
    plant<SqueezeForgetsOffset, WriteTouchesItsNeighbour, VectorStoreRoundsTargetDown,
          VectorCopyAssumesEqualAlignment, PackedChannelCropRoundsStart>();

}  // namespace
}  // namespace tensorlaws::detail::mutants
