#include <algorithm>

#include "mutants/fault.hpp"

namespace tensorlaws::detail::mutants {
namespace {

struct ReplaceSkipsSourceAtSameAddress : Library {
  static constexpr About about{
      "replace_skips_source_at_same_address", "aliasing",
      "A replace is skipped as a self-assignment when the source starts at the region's own first "
      "cell and has its shape, whatever its strides.",
      R"({"op": "from_values", "out": "a", "dims": [3], "values": [1, 2, 3]},
         {"op": "slice", "in": "a", "out": "b", "axis": 0, "stop": 2},
         {"op": "replace", "in": "a", "from": "b", "out": "c", "items": [{"step": 2}]},
         {"op": "inspect", "in": "c"})"};

  Tensor replace(Tensor& t, Items items, Tensor& source) override {
    const Selection region = selection(t, items);
    if (!region.axis && source.storage == t.storage && source.offset == region.view.offset &&
        source.dims == region.view.dims) {
      return Library::pointwise(t);
    }
    return Library::replace(t, items, source);
  }
};

struct ReplaceShuffledBlockWrittenInOrder : Library {
  static constexpr About about{
      "replace_shuffled_block_written_in_order", "permutation map",
      "A replace from a dense source through a list of 8 or more positions whose first and last "
      "bound a block without gaps writes the block in rising order.",
      R"({"op": "from_values", "out": "a", "dims": [8], "values": {"pattern": "counting", "count": 8}},
         {"op": "replace", "in": "a", "from": "a", "out": "b", "items": [{"indices": [0, 2, 1, 3, 4, 5, 6, 7]}]},
         {"op": "inspect", "in": "b"})"};

  Tensor replace(Tensor& t, Items items, Tensor& source) override {
    Tensor result = Library::replace(t, items, source);
    auto [view, axis, positions] = selection(result, items);
    const Int length = std::ssize(positions);
    if (length < 8 || !is_contiguous(source)) return result;
    const auto [least, most] = std::ranges::minmax(positions);
    if (positions.front() == least && positions.back() == most && most - least == length - 1)
      copy(Library::narrow(view, *axis, least, length), source);
    return result;
  }
};

struct ReplaceMaskCountCarriesOneBlock : Library {
  static constexpr About about{
      "replace_mask_count_carries_one_block", "offset",
      "A replace by a mask counts true entries in blocks of 32, and carries over only the count "
      "of the block just before, so the third block reads too early in the source.",
      R"({"op": "filled", "out": "a", "dims": [65], "value": 0},
         {"op": "from_values", "out": "b", "dims": [2], "values": [1, 2]},
         {"op": "replace", "in": "a", "from": "b", "out": "c", "items": [{"mask": [true,
          false, false, false, false, false, false, false, false, false, false, false, false, false,
          false, false, false, false, false, false, false, false, false, false, false, false, false,
          false, false, false, false, false, false, false, false, false, false, false, false, false,
          false, false, false, false, false, false, false, false, false, false, false, false, false,
          false, false, false, false, false, false, false, false, false, false, false,
          true]}]},
         {"op": "inspect", "in": "c"})"};

  Tensor replace(Tensor& t, Items items, Tensor& source) override {
    constexpr Int block = 32;
    Tensor result = Library::replace(t, items, source);
    const auto list = std::ranges::find_if(items, picks_positions);
    if (list == items.end() || !std::holds_alternative<item::Masked>(*list)) return result;
    const auto [view, axis, positions] = selection(result, items);
    const Ints& chosen = positions;
    Tensor shifted = remapped(source, *axis, std::ssize(chosen), [&](Int i) {
      const Int previous_block = (chosen[i] / block - 1) * block;
      return i - (std::ranges::lower_bound(chosen, previous_block) - chosen.begin());
    });
    return Library::replace(t, items, shifted);
  }
};

[[maybe_unused]] const bool replace_planted =
    plant<ReplaceSkipsSourceAtSameAddress, ReplaceShuffledBlockWrittenInOrder,
          ReplaceMaskCountCarriesOneBlock>();

}  // namespace
}  // namespace tensorlaws::detail::mutants
