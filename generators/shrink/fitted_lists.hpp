#pragma once

#include <algorithm>
#include <set>
#include <utility>

#include <tensorlaws/reference/steps.hpp>

// How a position, or a list with an entry for each cell, follows a shape that has changed.
namespace tensorlaws::detail {

inline void clamp_position(Int& position, Int count) {
  if (count > 0) position = std::clamp(position, -count, count - 1);
}

inline Int from_front(Int axis, Int rank) { return axis < 0 && axis >= -rank ? axis + rank : axis; }

/// No list is made longer than this to fit a shape.
inline constexpr Int longest_fitted_list = 1 << 24;

/// `list` fills the shape `from`. Keeps its first corner, or for another `way` its last, to fill
/// `to`.
template <class List>
void crop(List& list, const Ints& from, const Ints& to, std::size_t way) {
  const Int count = cell_count(to);
  if (count > longest_fitted_list || count == std::ssize(list)) return;
  if (from.size() != to.size() || list.empty() || cell_count(from) != std::ssize(list))
    return list.resize(count);
  List kept(count);
  for (Int i = 0; i < count; ++i) {
    Int place = 0;
    Int stride = 1;
    Int rest = i;
    for (std::size_t k = to.size(); k-- > 0; rest /= to[k], stride *= from[k])
      place +=
          std::clamp<Int>(rest % to[k] + (way == 1 ? from[k] - to[k] : 0), 0, from[k] - 1) * stride;
    kept[i] = list[place];
  }
  list = std::move(kept);
}

/// The `count` entries from `first` on, `stride` apart, become different positions among `extent`.
inline void make_distinct(Ints& indices, Int first, Int stride, Int count, Int extent) {
  std::set<Int> taken;
  Int spare = 0;
  for (Int i = 0; i < count; ++i) {
    Int& entry = indices[first + i * stride];
    clamp_position(entry, extent);
    while (!taken.insert(from_front(entry, extent)).second && spare < extent) entry = spare++;
  }
}

}  // namespace tensorlaws::detail
