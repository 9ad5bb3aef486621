#include <algorithm>

#include "mutants/fault.hpp"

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

struct SubscriptListAxisMissesNewAxisAfterEllipsis : Library {
  static constexpr About about{
      "subscript_list_axis_misses_new_axis_after_ellipsis", "rank",
      "A list behind an ellipsis finds its axis by counting from the end, and does not count a new "
      "axis that follows it.",
      R"({"op": "from_values", "out": "a", "dims": [2], "values": [1, 2]},
         {"op": "subscript", "in": "a", "out": "b", "items": ["...", {"indices": [0]}, "new"]},
         {"op": "inspect", "in": "b"})"};

  Tensor subscript(Tensor& t, Items items) override {
    auto [view, axis, positions] = selection(t, items);
    if (!axis) return view;
    const auto list = std::ranges::find_if(items, picks_positions);
    if (std::any_of(items.begin(), list, is_ellipsis))
      *axis += std::count_if(list, items.end(), std::not_fn(takes_an_axis));
    return Library::index_select(view, *axis, positions);
  }
};

struct SubscriptBackwardSliceBesideListClampsStop : Library {
  static constexpr About about{
      "subscript_backward_slice_beside_list_clamps_stop", "slice arithmetic",
      "Beside a list or a mask, a backward slice whose stop lies before the first cell has it "
      "clamped to 0, and loses that cell.",
      R"({"op": "from_values", "out": "a", "dims": [1, 2], "values": [1, 2]},
         {"op": "subscript", "in": "a", "out": "b", "items": [{"indices": [0]}, {"stop": -3, "step": -1}]},
         {"op": "inspect", "in": "b"})"};

  Tensor subscript(Tensor& t, Items items) override {
    const Selection chosen = selection(t, items);
    if (!chosen.axis) return chosen.view;
    const Int spare = rank(t) - std::ranges::count_if(items, takes_an_axis);
    Subscript clamped(items.begin(), items.end());
    Int axis = 0;
    for (SubscriptItem& one : clamped) {
      auto* range = std::get_if<item::Slice>(&one);
      if (range && range->step < 0 && range->stop && *range->stop < -t.dims[axis]) range->stop = 0;
      axis += is_ellipsis(one) ? spare : takes_an_axis(one) ? 1 : 0;
    }
    return Library::subscript(t, clamped);
  }
};

[[maybe_unused]] const bool subscript_planted =
    plant<SubscriptMaskSkipsEntryAfterEmptyBlock, SubscriptEvenlySpacedListGivesView,
          SubscriptListAxisMissesNewAxisAfterEllipsis,
          SubscriptBackwardSliceBesideListClampsStop>();

}  // namespace
}  // namespace tensorlaws::detail::mutants
