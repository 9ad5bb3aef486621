// The maps that follow an index list, a mask or a subscript.

#include <algorithm>
#include <vector>

#include <tensorlaws/reference/maps.hpp>

#include "indices.hpp"

namespace tensorlaws::reference::maps {
namespace {

/// `items` with a whole slice for each axis that an ellipsis, or the end, stands for.
Result<Subscript> spelt_out(Subscript items, std::size_t rank) {
  if (std::ranges::count_if(items, detail::is_ellipsis) > 1 ||
      std::ranges::count_if(items, detail::picks_positions) > 1)
    return refuse(Error::bad_subscript);
  const auto taken = std::size_t(std::ranges::count_if(items, detail::takes_an_axis));
  if (taken > rank) return refuse(Error::coordinate_rank_mismatch);
  auto rest = std::ranges::find_if(items, detail::is_ellipsis);
  if (rest != items.end()) rest = items.erase(rest);
  items.insert(rest, rank - taken, item::Slice{});
  return items;
}

/// What an item that takes an axis does to a vector of that `extent`.
Result<Map> along_one_axis(const SubscriptItem& one, Int extent) {
  if (const auto* index = std::get_if<Int>(&one)) return select({extent}, 0, *index);
  if (const auto* range = std::get_if<item::Slice>(&one))
    return slice({extent}, 0, range->start, range->stop, range->step);
  if (const auto* list = std::get_if<item::List>(&one))
    return index_select({extent}, 0, list->indices);

  const Mask& mask = std::get<item::Masked>(one).mask;
  if (std::ssize(mask) != extent) return refuse(Error::index_shape_mismatch);
  Ints chosen;
  for (Int i = 0; i < extent; ++i) {
    if (mask[i] != 0) chosen.push_back(i);
  }
  return index_select({extent}, 0, chosen);
}

}  // namespace

Result<Map> index_select(const Ints& input, Int axis, const Ints& indices, const Limits& limits) {
  const auto k = wrap_axis(axis, input.size());
  if (!k) return refuse(k.error());
  const auto chosen = wrap_indices(indices, input[*k]);
  if (!chosen) return refuse(chosen.error());
  const auto dims = shape(replaced(input, *k, indices.size()), limits);
  if (!dims) return refuse(dims.error());
  return Map{*dims, [=](const Ints& at) { return replaced(at, *k, (*chosen)[at[*k]]); }};
}

Result<Map> gather(const Ints& input, Int axis, const Ints& dims, const Ints& indices,
                   const Limits& limits) {
  if (const auto checked = shape(dims, limits); !checked) return refuse(checked.error());
  if (indices.size() != logical_numel(dims)) return refuse(Error::value_count_mismatch);
  const auto k = wrap_axis(axis, input.size());
  if (!k) return refuse(k.error());
  if (dims.size() != input.size()) return refuse(Error::index_rank_mismatch);
  if (erased(dims, *k) != erased(input, *k)) return refuse(Error::index_shape_mismatch);
  const auto chosen = wrap_indices(indices, input[*k]);
  if (!chosen) return refuse(chosen.error());
  return Map{dims, [=](const Ints& at) {
               return replaced(at, *k, (*chosen)[std::size_t(offset(dims, at))]);
             }};
}

Result<Map> scatter(const Ints& input, Int axis, const Ints& indices, const Ints& source) {
  return gather(input, axis, source, indices).and_then([&](Map map) {
    return one_to_one(input, std::move(map));
  });
}

Result<Map> subscript(const Ints& input, const Subscript& items, const Limits& limits) {
  const auto all = spelt_out(items, input.size());
  if (!all) return refuse(all.error());

  // For each axis of the input: its own map, and where that map's axis, if any, lies in the result.
  std::vector<std::pair<Map, std::size_t>> axes;
  Ints dims;
  for (const SubscriptItem& one : *all) {
    if (!detail::takes_an_axis(one)) {
      dims.push_back(1);
      continue;
    }
    const auto map = along_one_axis(one, input[axes.size()]);
    if (!map) return refuse(map.error());
    axes.emplace_back(*map, dims.size());
    if (!map->dims.empty()) dims.push_back(map->dims[0]);
  }
  if (const auto checked = shape(dims, limits); !checked) return refuse(checked.error());

  return Map{dims, [=](const Ints& at) {
               Ints source;
               source.reserve(axes.size());
               for (const auto& [map, place] : axes)
                 source.push_back(map.source(map.dims.empty() ? Ints{} : Ints{at[place]})[0]);
               return source;
             }};
}

Result<Map> replace(const Ints& input, const Subscript& items, const Ints& source,
                    const Limits& limits) {
  auto map = subscript(input, items, limits);
  if (!map) return map;
  if (map->dims != source) return refuse(Error::shape_mismatch);
  const auto can_repeat = [](const SubscriptItem& one) {
    return std::holds_alternative<item::List>(one);
  };
  return std::ranges::any_of(items, can_repeat) ? one_to_one(input, std::move(*map)) : map;
}

Result<Mix> where(const Ints& input, const Mask& mask, const Ints& other) {
  if (other != input) return refuse(Error::shape_mismatch);
  if (mask.size() != logical_numel(input)) return refuse(Error::value_count_mismatch);
  return Mix{input, [=](const Ints& at) {
               return Cell{mask[std::size_t(offset(input, at))] != 0 ? 0U : 1U, at};
             }};
}

}  // namespace tensorlaws::reference::maps
