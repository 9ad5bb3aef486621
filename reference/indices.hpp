#pragma once

#include <algorithm>
#include <vector>

#include <tensorlaws/reference/maps.hpp>

#include "positions.hpp"

// The rules that the maps which follow an index share.
namespace tensorlaws::reference::maps {

inline Result<Ints> wrap_indices(Ints indices, Int extent) {
  for (Int& entry : indices) {
    const auto wrapped = wrap(entry, extent);
    if (!wrapped) return refuse(Error::out_of_range);
    entry = *wrapped;
  }
  return indices;
}

/// `map`, unless it names some cell of `input` twice.
inline Result<Map> one_to_one(const Ints& input, Map map) {
  if (logical_numel(map.dims) > logical_numel(input)) return refuse(Error::duplicate_index);
  std::vector<Nat> places;
  for_each_coordinate(map.dims,
                      [&](const Ints& at) { places.push_back(offset(input, map.source(at))); });
  std::ranges::sort(places);
  if (std::ranges::adjacent_find(places) != places.end()) return refuse(Error::duplicate_index);
  return map;
}

}  // namespace tensorlaws::reference::maps
