#include <algorithm>

#include "mutants/fault.hpp"

namespace tensorlaws::detail::mutants {
namespace {

struct FlatWriteIndexIs16Bits : Library {
  static constexpr About about{
      "flat_write_index_is_16_bits", "index width", "A flat write keeps its index in 16 bits.",
      R"({"op": "from_values", "out": "a", "dims": [65537], "values": {"pattern": "counting", "count": 65537}},
         {"op": "write_flat", "in": "a", "index": 65536, "value": 0},
         {"op": "inspect", "in": "a"})"};

  void write_flat(Tensor& t, Int index, float value) override {
    Library::write_flat(t, static_cast<std::uint16_t>(wrap(index, numel(t))), value);
  }
};

struct FlipExtentIs8Bits : Library {
  static constexpr About about{
      "flip_extent_is_8_bits", "index width",
      "A flip finds its last cell from an extent kept in 8 bits.",
      R"({"op": "from_values", "out": "a", "dims": [257], "values": {"pattern": "counting", "count": 257}},
         {"op": "flip", "in": "a", "out": "b", "axis": 0},
         {"op": "inspect", "in": "b"})"};

  Tensor flip(Tensor& t, Int axis) override {
    Tensor result = Library::flip(t, axis);
    const Int k = wrap(axis, rank(t));
    result.offset = t.offset + static_cast<std::uint8_t>(t.dims[k] - 1) * t.strides[k];
    return result;
  }
};

struct PitchedCopyCapsRows : Library {
  static constexpr About about{
      "pitched_copy_caps_rows", "index width",
      "The copy of dense rows with gaps between them launches at most 65,535 rows.",
      R"({"op": "from_values", "out": "a", "dims": [65536, 3], "values": {"pattern": "counting", "count": 196608}},
         {"op": "narrow", "in": "a", "out": "b", "axis": 1, "start": 0, "length": 2},
         {"op": "clone", "in": "b", "out": "c"},
         {"op": "inspect", "in": "c"})"};

  void copy(const Tensor& to, const Tensor& from) override {
    if (rank(from) < 2 || from.dims.back() < 2 || from.strides.back() != 1 ||
        from.strides[rank(from) - 2] <= from.dims.back()) {
      return Library::copy(to, from);
    }
    const Ints targets = offsets(to), sources = offsets(from);
    for (Int i = 0; i < std::ssize(sources) && i / from.dims.back() < 65535; ++i) {
      cell(to, targets[i]) = cell(from, sources[i]);
    }
  }
};

struct FlatDivmodMagicTooShort : Library {
  static constexpr About about{
      "flat_divmod_magic_too_short", "index width",
      "A flat index into a strided view is split by a 32-bit reciprocal, which is one too high at "
      "the ends of very long rows.",
      R"({"op": "from_values", "out": "a", "dims": [100000, 2], "values": {"pattern": "counting", "count": 200000}},
         {"op": "transpose", "in": "a", "out": "b", "axes": [0, 1]},
         {"op": "read_flat", "in": "b", "index": 199999})"};

  Int locate_flat(const Tensor& t, Int index) override {
    const Int count = count_of(t.dims);
    if (is_contiguous(t) || count >= (Int{1} << 30)) return Library::locate_flat(t, index);
    Int rest = wrap(index, count), place = t.offset;
    for (Int k = rank(t); k-- > 1;) {
      const Int quotient = (rest * (((Int{1} << 32) + t.dims[k] - 1) / t.dims[k])) >> 32;
      place += (rest - quotient * t.dims[k]) * t.strides[k];
      rest = quotient;
    }
    return place + rest * t.strides[0];
  }
};

struct GatherDividesByShortReciprocal : Library {
  static constexpr About about{
      "gather_divides_by_short_reciprocal", "index width",
      "A strided matrix copy finds the row with a 32-bit reciprocal, which rounds up at the end of "
      "very long rows.",
      R"({"op": "from_values", "out": "a", "dims": [100000, 2], "values": {"pattern": "counting", "count": 200000}},
         {"op": "transpose", "in": "a", "out": "b", "axes": [0, 1]},
         {"op": "clone", "in": "b", "out": "c"},
         {"op": "inspect", "in": "c"})"};

  void copy(const Tensor& to, const Tensor& from) override {
    if (rank(from) != 2 || is_contiguous(from)) return Library::copy(to, from);
    const Ints targets = offsets(to);
    const Int width = from.dims[1];
    const Int reciprocal = ((Int{1} << 32) + width - 1) / width;
    for (Int i = 0; i < std::ssize(targets); ++i) {
      const Int row = i * reciprocal >> 32;
      cell(to, targets[i]) =
          cell(from, from.offset + row * from.strides[0] + (i - row * width) * from.strides[1]);
    }
  }
};

struct ScatterGridStopsAt65535Rows : Library {
  static constexpr About about{"scatter_grid_stops_at_65535_rows", "index width",
                               "A copy into a strided target runs one block for each row, and the "
                               "grid is cut off at 65,535 blocks.",
                               R"({"op": "filled", "out": "a", "dims": [2, 65536], "value": 7},
         {"op": "transpose", "in": "a", "out": "b", "axes": [0, 1]},
         {"op": "filled", "out": "c", "dims": [65536, 2], "value": 9},
         {"op": "assign", "in": "b", "from": "c"},
         {"op": "inspect", "in": "b"})"};

  void copy(const Tensor& to, const Tensor& from) override {
    if (rank(to) < 2 || is_contiguous(to)) return Library::copy(to, from);
    const Ints targets = offsets(to), sources = offsets(from);
    const Int covered = std::min<Int>(std::ssize(targets), 65535 * to.dims.back());
    for (Int i = 0; i < covered; ++i) cell(to, targets[i]) = cell(from, sources[i]);
  }
};

struct StridedCopyImageHeightLimit : Library {
  static constexpr About about{
      "strided_copy_image_height_limit", "index width",
      "A strided copy of rank 4 goes through an image of N times H rows, and rows past the "
      "device's 16,384 are never written.",
      R"({"op": "from_values", "out": "a", "dims": [2, 8193, 2, 2], "values": {"pattern": "counting", "count": 65544}},
         {"op": "transpose", "in": "a", "out": "b", "axes": [2, 3]},
         {"op": "clone", "in": "b", "out": "c"},
         {"op": "inspect", "in": "c"})"};

  void copy(const Tensor& to, const Tensor& from) override {
    if (rank(from) != 4 || is_contiguous(from)) return Library::copy(to, from);
    const Ints targets = offsets(to), sources = offsets(from);
    for (Int i = 0; i < std::ssize(sources); ++i) {
      if (i / (from.dims[2] * from.dims[3]) < 16384) cell(to, targets[i]) = cell(from, sources[i]);
    }
  }
};

struct AssignTargetPitchIn16Bits : Library {
  static constexpr About about{
      "assign_target_pitch_in_16_bits", "index width",
      "An assign of dense rows into a pitched target puts the gap between rows in a 16-bit "
      "descriptor field.",
      R"({"op": "from_values", "out": "a", "dims": [2, 65538], "values": {"pattern": "counting", "count": 131076}},
         {"op": "narrow", "in": "a", "out": "b", "axis": 1, "start": 0, "length": 2},
         {"op": "filled", "out": "c", "dims": [2, 2], "value": -7},
         {"op": "assign", "in": "b", "from": "c"},
         {"op": "inspect", "in": "b"})"};

  void assign(Tensor& target, Tensor& source) override {
    Tensor to = target;
    if (rank(to) == 2 && to.strides[1] == 1 && to.strides[0] > to.dims[1] &&
        is_contiguous(source)) {
      to.strides[0] = to.dims[1] + static_cast<std::uint16_t>(to.strides[0] - to.dims[1]);
    }
    Library::assign(to, source);
  }
};

[[maybe_unused]] const bool index_width_planted =
    plant<FlatWriteIndexIs16Bits, FlipExtentIs8Bits, PitchedCopyCapsRows, FlatDivmodMagicTooShort,
          GatherDividesByShortReciprocal, ScatterGridStopsAt65535Rows, StridedCopyImageHeightLimit,
          AssignTargetPitchIn16Bits>();

}  // namespace
}  // namespace tensorlaws::detail::mutants
