// NumPy's full indexing: any number of indices and masks, which are broadcast together.

#include <algorithm>
#include <utility>
#include <vector>

#include <tensorlaws/reference/maps.hpp>

#include "indices.hpp"

namespace tensorlaws::reference::maps {
namespace {

using item::IndexTensor;
using item::MaskTensor;

/// The refusal for an index or a mask that is no tensor.
std::optional<Error> malformed(const PickItem& one, const Limits& limits) {
  const Ints* dims = detail::dims_of(one);
  if (!dims) return std::nullopt;
  if (const auto checked = shape(*dims, limits); !checked) return checked.error();
  const auto* index = std::get_if<IndexTensor>(&one);
  const std::size_t count = index ? index->indices.size() : std::get<MaskTensor>(one).mask.size();
  if (count != logical_numel(*dims)) return Error::value_count_mismatch;
  return std::nullopt;
}

/// An integer counts as an index of rank 0.
bool is_index(const PickItem& one) {
  return detail::dims_of(one) != nullptr || std::holds_alternative<Int>(one);
}

bool indices_stand_together(const PickItems& items) {
  const auto gap = std::find_if_not(std::ranges::find_if(items, is_index), items.end(), is_index);
  return std::none_of(gap, items.end(), is_index);
}

/// `items` with a whole slice for each axis that an ellipsis, or the end, stands for.
Result<PickItems> spelt_out(PickItems items, std::size_t rank) {
  if (std::ranges::count_if(items, detail::is_ellipsis) > 1) return refuse(Error::bad_subscript);
  const std::size_t taken = detail::axes_taken(items);
  if (taken > rank) return refuse(Error::coordinate_rank_mismatch);
  auto rest = std::ranges::find_if(items, detail::is_ellipsis);
  if (rest != items.end()) rest = items.erase(rest);
  items.insert(rest, rank - taken, item::Slice{});
  return items;
}

/// What one item makes of axes with those `extents`: its own shape, and the positions along them
/// that each of its cells names.
Result<Map> alone(const PickItem& one, const Ints& extents) {
  if (const auto* position = std::get_if<Int>(&one)) return select(extents, 0, *position);
  if (const auto* range = std::get_if<item::Slice>(&one))
    return slice(extents, 0, range->start, range->stop, range->step);
  if (const auto* index = std::get_if<IndexTensor>(&one)) {
    return wrap_indices(index->indices, extents[0]).map([&](Ints entries) {
      return Map{index->dims, [dims = index->dims, entries = std::move(entries)](const Ints& at) {
                   return Ints{entries[std::size_t(offset(dims, at))]};
                 }};
    });
  }
  const auto* mask = std::get_if<MaskTensor>(&one);
  if (!mask) return Map{{1}, [](const Ints&) { return Ints{}; }};
  if (mask->dims != extents) return refuse(Error::index_shape_mismatch);
  std::vector<Ints> chosen;
  for_each_coordinate(extents, [&](const Ints& at) {
    if (mask->mask[std::size_t(offset(extents, at))] != 0) chosen.push_back(at);
  });
  const Ints count{std::ssize(chosen)};
  return Map{count, [chosen = std::move(chosen)](const Ints& at) { return chosen[at[0]]; }};
}

Ints part_of(const Ints& list, std::size_t first, std::size_t count) {
  return {list.begin() + std::ptrdiff_t(first), list.begin() + std::ptrdiff_t(first + count)};
}

/// An item's own map, and the axis of the result at which its last axis ends.
struct Part {
  Map map;
  std::size_t end = 0;

  /// The positions that it names for a cell of the result. Its unit axes are broadcast.
  Ints positions(const Ints& at) const {
    Ints own = part_of(at, end - map.dims.size(), map.dims.size());
    for (std::size_t k = 0; k < own.size(); ++k) own[k] = map.dims[k] == 1 ? 0 : own[k];
    return map.source(own);
  }
};

}  // namespace

Result<Map> pick(const Ints& input, const PickItems& items, const Limits& limits) {
  for (const PickItem& one : items) {
    if (const auto error = malformed(one, limits)) return refuse(*error);
  }
  const auto all = spelt_out(items, input.size());
  if (!all) return refuse(all.error());

  std::vector<Part> parts;
  Result<Ints> common = Ints{};
  for (std::size_t axis = 0; const PickItem& one : *all) {
    auto map = alone(one, part_of(input, axis, detail::axes_taken(one)));
    if (!map) return refuse(map.error());
    if (common && is_index(one)) common = broadcast_shapes(*common, map->dims, no_limits);
    parts.push_back({std::move(*map)});
    axis += detail::axes_taken(one);
  }
  if (!common) return refuse(common.error());

  // The indices' common shape takes their place, or comes first. Each other item gives one axis.
  const std::size_t place =
      indices_stand_together(items) ? std::ranges::find_if(*all, is_index) - all->begin() : 0;
  Ints dims;
  for (std::size_t k = 0; k < parts.size(); ++k) {
    if (k == place) dims.insert(dims.end(), common->begin(), common->end());
    if (!is_index((*all)[k])) dims.push_back(parts[k].map.dims[0]);
    parts[k].end = is_index((*all)[k]) ? place + common->size() : dims.size();
  }
  if (const auto checked = shape(dims, limits); !checked) return refuse(checked.error());

  return Map{dims, [parts = std::move(parts)](const Ints& at) {
               Ints source;
               source.reserve(parts.size());
               for (const Part& part : parts) {
                 for (const Int position : part.positions(at)) source.push_back(position);
               }
               return source;
             }};
}

Result<Map> put(const Ints& input, const PickItems& items, const Ints& source,
                const Limits& limits) {
  auto map = pick(input, items, limits);
  if (!map) return map;
  if (!broadcast_to(source, map->dims)) return refuse(Error::shape_mismatch);
  const auto can_repeat = [](const PickItem& one) {
    return std::holds_alternative<IndexTensor>(one);
  };
  return std::ranges::any_of(items, can_repeat) ? one_to_one(input, std::move(*map)) : map;
}

}  // namespace tensorlaws::reference::maps
