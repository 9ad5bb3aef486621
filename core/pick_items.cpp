#include <tensorlaws/core/pick_items.hpp>

#include <algorithm>
#include <cstdint>
#include <utility>

#include <tensorlaws/core/any_operation.hpp>

namespace tensorlaws::detail {
namespace {

bool counts_as_an_index(const PickItem& one) {
  return dims_of(one) != nullptr || std::holds_alternative<Int>(one);
}

/// How many axes of the result come before those of the indices. An ellipsis has `spare` axes.
std::size_t axes_before_the_indices(const PickItems& items, std::size_t spare,
                                    bool (*is_left_out)(const PickItem&)) {
  std::size_t before = 0;
  bool has_begun = false;
  bool has_gap = false;
  for (const PickItem& one : items) {
    if (is_left_out != nullptr && is_left_out(one)) continue;
    if (counts_as_an_index(one)) {
      if (has_gap) return 0;
      has_begun = true;
    } else if (has_begun) {
      has_gap = true;
    } else {
      before += is_ellipsis(one) ? spare : 1;
    }
  }
  return before;
}

bool leaving_out_matters(const PickItems& items, std::size_t rank,
                         bool (*is_left_out)(const PickItem&)) {
  const std::size_t spare = rank - std::min(rank, axes_taken(items));
  return std::ranges::any_of(items, has_axes) &&
         axes_before_the_indices(items, spare, nullptr) !=
             axes_before_the_indices(items, spare, is_left_out);
}

}  // namespace

bool holds(IndexType type, const Ints& indices) {
  return std::ranges::all_of(indices, [&](Int entry) {
    switch (type) {
      case IndexType::i32:
        return std::in_range<std::int32_t>(entry);
      case IndexType::i16:
        return std::in_range<std::int16_t>(entry);
      case IndexType::i8:
        return std::in_range<std::int8_t>(entry);
      case IndexType::u8:
        return std::in_range<std::uint8_t>(entry);
      case IndexType::i64:
        break;
    }
    return true;
  });
}

const Ints* dims_of(const PickItem& one) {
  if (const auto* index = std::get_if<item::IndexTensor>(&one)) return &index->dims;
  const auto* mask = std::get_if<item::MaskTensor>(&one);
  return mask ? &mask->dims : nullptr;
}

std::size_t axes_taken(const PickItem& one) {
  if (const auto* mask = std::get_if<item::MaskTensor>(&one)) return mask->dims.size();
  return is_ellipsis(one) || std::holds_alternative<item::NewAxis>(one) ? 0 : 1;
}

std::size_t axes_taken(const PickItems& items) {
  std::size_t count = 0;
  for (const PickItem& one : items) count += axes_taken(one);
  return count;
}

bool has_axes(const PickItem& one) { return dims_of(one) != nullptr && !dims_of(one)->empty(); }

bool integers_move_the_indices(const PickItems& items, std::size_t rank) {
  return leaving_out_matters(
      items, rank, [](const PickItem& one) { return counts_as_an_index(one) && !has_axes(one); });
}

bool an_idle_ellipsis_moves_the_indices(const PickItems& items, std::size_t rank) {
  return axes_taken(items) == rank &&
         leaving_out_matters(items, rank, [](const PickItem& one) { return is_ellipsis(one); });
}

PickItems as_pick_items(const Subscript& items) {
  const Overloaded as_pick_item{
      [](const item::List& list) -> PickItem {
        return item::IndexTensor{{std::ssize(list.indices)}, list.indices};
      },
      [](const item::Masked& masked) -> PickItem {
        return item::MaskTensor{{std::ssize(masked.mask)}, masked.mask};
      },
      [](const auto& plain) -> PickItem { return plain; },
  };
  PickItems all;
  for (const SubscriptItem& one : items) all.push_back(std::visit(as_pick_item, one));
  return all;
}

}  // namespace tensorlaws::detail
