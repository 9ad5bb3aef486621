#include <algorithm>
#include <bit>
#include <cmath>

#include "mutants/fault.hpp"

namespace tensorlaws::detail::mutants {
namespace {

struct ReshapeZeroesThePadding : Library {
  static constexpr About about{"reshape_zeroes_the_padding", "bits",
                               "A reshape copies into storage that is padded with zeros.",
                               R"({"op": "filled", "out": "a", "dims": [3], "value": 7},
         {"op": "reshape", "in": "a", "out": "b", "dims": [3]},
         {"op": "observe", "in": "b", "index": 3})"};

  Tensor reshape(Tensor& t, List dims) override {
    Tensor result = Library::reshape(t, dims);
    result.padding = 0.f;
    return result;
  }
};

struct StridedCopyQuietsNans : Library {
  static constexpr About about{
      "strided_copy_quiets_nans", "bits",
      "The strided copy goes through a register that quiets a signalling NaN.",
      R"({"op": "from_values", "out": "a", "dims": [2], "values": [1, "0x7fa00000"]},
         {"op": "flip", "in": "a", "out": "b", "axis": 0},
         {"op": "clone", "in": "b", "out": "c"},
         {"op": "inspect", "in": "c"})"};

  void copy(const Tensor& to, const Tensor& from) override {
    Library::copy(to, from);
    if (is_contiguous(from)) return;
    for (const Int place : offsets(to)) {
      F32& value = cell(to, place);
      if (std::isnan(value.value())) value = F32::from_bits(value.bits() | 0x0040'0000);
    }
  }
};

struct TileTransposeLosesNegativeZero : Library {
  static constexpr About about{
      "tile_transpose_loses_negative_zero", "bits",
      "A transposing copy of whole 16 by 16 tiles adds into a zeroed accumulator, so -0.0 becomes "
      "+0.0.",
      R"({"op": "filled", "out": "a", "dims": [16, 16], "value": "0x80000000"},
         {"op": "transpose", "in": "a", "out": "b", "axes": [0, 1]},
         {"op": "clone", "in": "b", "out": "c"},
         {"op": "inspect", "in": "c"})"};

  void copy(const Tensor& to, const Tensor& from) override {
    Library::copy(to, from);
    const Int n = rank(from);
    if (n < 2 || from.strides[n - 2] != 1 || from.dims[n - 2] % 16 != 0 ||
        from.dims[n - 1] % 16 != 0)
      return;
    for (const Int place : offsets(to)) {
      if (std::bit_cast<std::uint32_t>(cell(to, place)) == 0x80000000U) cell(to, place) = 0.0F;
    }
  }
};

struct LargeFillQuietsSignalling : Library {
  static constexpr About about{
      "large_fill_quiets_signalling", "bits",
      "A fill of 4,096 cells or more passes its value to the kernel as a double, which quiets a "
      "signalling NaN.",
      R"({"op": "filled", "out": "a", "dims": [4096], "value": "0x7fa00001"},
         {"op": "inspect", "in": "a"})"};

  Tensor filled(List dims, float fill) override {
    Tensor t = Library::filled(dims, fill);
    const auto bits = std::bit_cast<std::uint32_t>(fill);
    if (count_of(dims) >= 4096 && (bits & 0x7fffffffU) > 0x7f800000U) {
      std::ranges::fill(*t.storage, std::bit_cast<float>(bits | 0x00400000U));
    }
    return t;
  }
};

struct ScalarSplatClearsNegativeZero : Library {
  static constexpr About about{
      "scalar_splat_clears_negative_zero", "bits",
      "A dense copy of one broadcast cell that compares equal to zero uses memset, which loses the "
      "sign.",
      R"({"op": "from_values", "out": "a", "dims": [1], "values": ["0x80000000"]},
         {"op": "broadcast_to", "in": "a", "out": "b", "dims": [2]},
         {"op": "clone", "in": "b", "out": "c"},
         {"op": "inspect", "in": "c"})"};

  void copy(const Tensor& to, const Tensor& from) override {
    Library::copy(to, from);
    const Ints sources = offsets(from);
    if (sources.size() < 2 || !is_contiguous(to) ||
        std::ranges::count(sources, sources[0]) != std::ssize(sources))
      return;
    if (std::bit_cast<std::uint32_t>(cell(from, sources[0])) << 1 != 0) return;
    for (const Int place : offsets(to)) cell(to, place) = F32{};
  }
};

struct BlockedTransposeQuietsNans : Library {
  static constexpr About about{
      "blocked_transpose_quiets_nans", "bits",
      "The blocked copy of a large transposed matrix scales by one, which quiets signalling NaNs.",
      R"({"op": "filled", "out": "a", "dims": [60, 60], "value": "0x7fa00001"},
         {"op": "transpose", "in": "a", "out": "b", "axes": [0, 1]},
         {"op": "clone", "in": "b", "out": "c"},
         {"op": "inspect", "in": "c"})"};

  void copy(const Tensor& to, const Tensor& from) override {
    Library::copy(to, from);
    if (rank(from) != 2 || count_of(from.dims) < 3600 || is_contiguous(from) || !is_contiguous(to))
      return;
    if (from.strides[0] != 1 || from.strides[1] != from.dims[0]) return;
    for (const Int place : offsets(to)) {
      const auto word = std::bit_cast<std::uint32_t>(cell(to, place));
      if ((word & 0x7fffffffU) > 0x7f800000U)
        cell(to, place) = std::bit_cast<F32>(word | 0x00400000U);
    }
  }
};

struct RowSplatAddsToZeroedOutput : Library {
  static constexpr About about{
      "row_splat_adds_to_zeroed_output", "bits",
      "A copy that spreads one cell along a row of at least 16 adds it to a zeroed vector, so a "
      "negative zero loses its sign.",
      R"({"op": "from_values", "out": "a", "dims": [2, 1], "values": ["0x80000000", 1]},
         {"op": "broadcast_to", "in": "a", "out": "b", "dims": [2, 16]},
         {"op": "clone", "in": "b", "out": "c"},
         {"op": "inspect", "in": "c"})"};

  void copy(const Tensor& to, const Tensor& from) override {
    Library::copy(to, from);
    if (rank(from) < 2 || from.strides.back() != 0 || from.dims.back() < 16) return;
    for (const Int place : offsets(to)) {
      if (cell(to, place) == F32(-0.0F)) cell(to, place) = 0.0F;
    }
  }
};

[[maybe_unused]] const bool bits_planted =
    plant<ReshapeZeroesThePadding, StridedCopyQuietsNans, TileTransposeLosesNegativeZero,
          LargeFillQuietsSignalling, ScalarSplatClearsNegativeZero, BlockedTransposeQuietsNans,
          RowSplatAddsToZeroedOutput>();

}  // namespace
}  // namespace tensorlaws::detail::mutants
