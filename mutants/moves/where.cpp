#include <algorithm>

#include "mutants/fault.hpp"

namespace tensorlaws::detail::mutants {
namespace {

struct WhereUniformBlockUsesWrongOffset : Library {
  static constexpr About about{
      "where_uniform_block_uses_wrong_offset", "offset",
      "With dense operands and a mixed mask, an aligned block of 16 false entries is copied from "
      "the second operand's storage at the first's offset.",
      R"({"op": "from_values", "out": "a", "dims": [18], "values": {"pattern": "counting", "count": 18}},
         {"op": "slice", "in": "a", "out": "b", "axis": 0, "stop": 17},
         {"op": "slice", "in": "a", "out": "c", "axis": 0, "start": 1},
         {"op": "where", "in": "b", "from": "c", "out": "d", "mask": [false, false, false, false, false,
          false, false, false, false, false, false, false, false, false, false, false, true]},
         {"op": "inspect", "in": "d"})"};

  Tensor where(Tensor& t, Flags mask, Tensor& other) override {
    Tensor result = Library::where(t, mask, other);
    const auto all_false = [](Flags part) {
      return std::ranges::count(part, 0) == std::ssize(part);
    };
    if (!is_contiguous(t) || !is_contiguous(other) || all_false(mask)) return result;
    for (Int block = 0; block + 16 <= std::ssize(mask); block += 16) {
      if (!all_false(mask.subspan(block, 16))) continue;
      for (Int i = block; i < block + 16; ++i) cell(result, i) = cell(other, t.offset + i);
    }
    return result;
  }
};

struct WhereBroadcastScalarZeroLosesSign : Library {
  static constexpr About about{
      "where_broadcast_scalar_zero_loses_sign", "bits",
      "When the other operand is one broadcast cell that compares equal to zero, a where only "
      "masks its first operand, so -0.0 becomes +0.0.",
      R"({"op": "from_values", "out": "a", "dims": [2], "values": [1, 2]},
         {"op": "filled", "out": "b", "dims": [], "value": "0x80000000"},
         {"op": "broadcast_to", "in": "b", "out": "c", "dims": [2]},
         {"op": "where", "in": "a", "from": "c", "out": "d", "mask": [true, false]},
         {"op": "inspect", "in": "d"})"};

  Tensor where(Tensor& t, Flags mask, Tensor& other) override {
    const auto is_offset = [&](Int place) { return place == other.offset; };
    if (numel(other) > 1 && std::ranges::all_of(offsets(other), is_offset) &&
        cell(other, other.offset).value() == 0.0F) {
      Tensor zeros = allocate(other.dims);
      return Library::where(t, mask, zeros);
    }
    return Library::where(t, mask, other);
  }
};

[[maybe_unused]] const bool where_planted =
    plant<WhereUniformBlockUsesWrongOffset, WhereBroadcastScalarZeroLosesSign>();

}  // namespace
}  // namespace tensorlaws::detail::mutants
