
#include "properties/mutants/fault.hpp"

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
         {"op": "inspect", "in": "c"})",
      true};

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
         {"op": "read_flat", "in": "b", "index": 199999})",
      true};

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

[[maybe_unused]] const bool planted = plant<FlatWriteIndexIs16Bits, FlipExtentIs8Bits,
                                            PitchedCopyCapsRows, FlatDivmodMagicTooShort>();

}  // namespace
}  // namespace tensorlaws::detail::mutants
