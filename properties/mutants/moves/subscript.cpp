#include <algorithm>

#include "properties/mutants/fault.hpp"

namespace tensorlaws::detail::mutants {
namespace {

struct SubscriptMaskSkipsEntryAfterEmptyBlock : Library {
  static constexpr About about{
      "subscript_mask_skips_entry_after_empty_block", "offset",
      "A scan of a mask that jumps over an aligned block of 16 false entries also jumps over the "
      "entry after it.",
      R"({"op": "filled", "out": "a", "dims": [17], "value": 1},
         {"op": "subscript", "in": "a", "out": "b", "items": [{"mask": [false, false, false, false, false,
          false, false, false, false, false, false, false, false, false, false, false, true]}]},
         {"op": "inspect", "in": "b"})"};

  Tensor subscript(Tensor& t, Items items) override {
    Subscript scanned(items.begin(), items.end());
    for (SubscriptItem& one : scanned) {
      auto* masked = std::get_if<item::Masked>(&one);
      for (std::size_t i = 16; masked && i < masked->mask.size(); i += 16) {
        if (std::ranges::count(Flags(masked->mask).subspan(i - 16, 16), 0) == 16)
          masked->mask[i] = 0;
      }
    }
    return Library::subscript(t, scanned);
  }
};

struct SubscriptEvenlySpacedListGivesView : Library {
  static constexpr About about{"subscript_evenly_spaced_list_gives_view", "aliasing",
                               "A list or mask of 4 or more rising, evenly spaced positions with "
                               "gaps between them becomes a "
                               "slice, whose result shares the input's cells.",
                               R"({"op": "filled", "out": "a", "dims": [7], "value": 1},
         {"op": "subscript", "in": "a", "out": "b", "items": [{"indices": [0, 2, 4, 6]}]},
         {"op": "write", "in": "b", "at": [0], "value": 2},
         {"op": "inspect", "in": "a"})"};

  Tensor subscript(Tensor& t, Items items) override {
    auto [view, axis, positions] = selection(t, items);
    if (positions.size() < 4) return Library::subscript(t, items);
    const Int step = positions[1] - positions[0];
    const auto uneven = [&](Int one, Int next) { return next - one != step; };
    if (step < 2 || std::ranges::adjacent_find(positions, uneven) != positions.end())
      return Library::subscript(t, items);
    return Library::slice(view, *axis, positions.front(), positions.back() + 1, step);
  }
};

[[maybe_unused]] const bool planted =
    plant<SubscriptMaskSkipsEntryAfterEmptyBlock, SubscriptEvenlySpacedListGivesView>();

}  // namespace
}  // namespace tensorlaws::detail::mutants
