#include "generators/shrink/pick_edits.hpp"

#include <algorithm>

#include <tensorlaws/reference/steps.hpp>

#include "generators/draw/draw.hpp"
#include "generators/shrink/fitted_lists.hpp"
#include "generators/shrink/smaller.hpp"

namespace tensorlaws::detail {
namespace {

using Index = item::IndexTensor;

/// The extents of the shape that the indices broadcast to, last axis first. Where they disagree, a
/// mask's count of true cells wins, and otherwise the least.
Ints common_from_the_back(const PickItems& items) {
  Ints common;
  for (const PickItem& one : items) {
    const auto* index = std::get_if<Index>(&one);
    if (!index) continue;
    common.resize(std::max(common.size(), index->dims.size()), 1);
    for (std::size_t back = 0; back < index->dims.size(); ++back) {
      const Int extent = index->dims[index->dims.size() - 1 - back];
      if (extent != 1 && (common[back] == 1 || extent < common[back])) common[back] = extent;
    }
  }
  for (const PickItem& one : items) {
    const auto* mask = std::get_if<item::MaskTensor>(&one);
    const Int count = mask ? std::ranges::count(mask->mask, 1) : 1;
    if (count != 1 && !common.empty()) common[0] = count;
  }
  return common;
}

bool is_whole(const Index& index) { return cell_count(index.dims) == std::ssize(index.indices); }

/// Takes `gone` out of one axis, counted from the `back`, of each index that is `extent` long
/// there.
void cut_indices(PickItems& items, std::size_t back, Int extent, Stretch gone) {
  for (PickItem& one : items) {
    auto* index = std::get_if<Index>(&one);
    if (!index || index->dims.size() <= back || !is_whole(*index)) continue;
    const std::size_t axis = index->dims.size() - 1 - back;
    if (index->dims[axis] != extent) continue;
    const Int stride = stride_of(index->dims, axis);
    Ints kept;
    for (Int place = 0; place < std::ssize(index->indices); ++place) {
      const Int along = place / stride % extent;
      if (along < gone.first || along >= gone.first + gone.length)
        kept.push_back(index->indices[place]);
    }
    index->indices = std::move(kept);
    index->dims[axis] -= gone.length;
  }
}

void drop_unit_axis(PickItems& items, std::size_t back) {
  for (PickItem& one : items) {
    auto* index = std::get_if<Index>(&one);
    if (index && index->dims.size() > back)
      index->dims = without_entry(index->dims, index->dims.size() - 1 - back);
  }
}

}  // namespace

void for_each_plainer_pick(const PickItems& items,
                           const std::function<void(const std::function<void(PickItems&)>&)>& use) {
  const Ints common = common_from_the_back(items);
  for (std::size_t back = 0; back < common.size(); ++back) {
    const Int extent = common[back];
    if (extent == 1) use([&](PickItems& all) { drop_unit_axis(all, back); });
    for (const Stretch gone : stretches_of(std::clamp<Int>(extent, 0, longest_fitted_list)))
      use([&](PickItems& all) { cut_indices(all, back, extent, gone); });
  }
  for (std::size_t k = 0; k < items.size(); ++k) {
    if (const auto* mask = std::get_if<item::MaskTensor>(&items[k])) {
      const auto own = [&](PickItems& all) -> auto& { return std::get<item::MaskTensor>(all[k]); };
      use([&](PickItems& all) { own(all).layout = IndexLayout::dense; });
      for (const Stretch gone : stretches_of(mask->mask.size()))
        use([&](PickItems& all) { own(all).mask = zeroed(mask->mask, gone); });
    }
    const auto* index = std::get_if<Index>(&items[k]);
    if (!index) continue;
    const auto own = [&](PickItems& all) -> Index& { return std::get<Index>(all[k]); };
    use([&](PickItems& all) { own(all).layout = IndexLayout::dense; });
    use([&](PickItems& all) { own(all).type = IndexType::i64; });
    use([&](PickItems& all) { own(all).dims = {std::ssize(index->indices)}; });
    for (std::size_t axis = 0; axis < index->dims.size() && is_whole(*index); ++axis) {
      use([&](PickItems& all) {
        own(all).dims[axis] = 1;
        crop(own(all).indices, index->dims, own(all).dims, 0);
      });
    }
    for (const Stretch gone : stretches_of(index->indices.size()))
      use([&](PickItems& all) { own(all).indices = zeroed(index->indices, gone); });
  }
}

void mend_pick(PickItems& items, const Ints& input, bool distinct, std::size_t way) {
  while (axes_taken(items) > input.size()) items.pop_back();
  const Ints axes = axes_of(items, std::ssize(input));
  for (std::size_t k = 0; k < items.size(); ++k) {
    auto* mask = std::get_if<item::MaskTensor>(&items[k]);
    if (!mask) continue;
    const Ints dims(input.begin() + axes[k], input.begin() + axes[k] + std::ssize(mask->dims));
    crop(mask->mask, mask->dims, dims, way);
    mask->dims = dims;
  }
  const Ints common = common_from_the_back(items);
  const bool is_alone = std::ranges::count_if(items, has_axes) == 1;
  for (std::size_t k = 0; k < items.size(); ++k) {
    auto* index = std::get_if<Index>(&items[k]);
    if (!index) continue;
    Ints dims = index->dims;
    for (std::size_t back = 0; back < dims.size(); ++back) {
      if (Int& extent = dims[dims.size() - 1 - back]; extent != 1) extent = common[back];
    }
    const Int extent = input[axes[k]];
    while (distinct && is_alone && !dims.empty() && cell_count(dims) > extent) {
      Int& longest = *std::ranges::max_element(dims);
      longest = std::min(longest - 1, extent);
    }
    crop(index->indices, index->dims, dims, way);
    index->dims = dims;
    if (distinct && (is_alone || way > 0) && std::ssize(index->indices) <= extent)
      make_distinct(index->indices, 0, 1, std::ssize(index->indices), extent);
  }
}

void forget_axis_in_pick(PickItems& items, Int axis, Int rank) {
  const Ints axes = axes_of(items, rank);
  for (std::size_t k = 0; k < items.size(); ++k) {
    const auto taken = static_cast<Int>(axes_taken(items[k]));
    if (axis < axes[k] || axis >= axes[k] + taken) continue;
    if (taken == 1) {
      items.erase(items.begin() + static_cast<std::ptrdiff_t>(k));
      return;
    }
    auto& mask = std::get<item::MaskTensor>(items[k]);
    crop(mask.mask, mask.dims, with_extent(mask.dims, axis - axes[k], 1), 0);
    mask.dims = without_entry(mask.dims, axis - axes[k]);
  }
}

Ints fitting_source(const Ints& picked, const Ints& source) {
  Ints dims(picked.end() - std::min(std::ssize(picked), std::ssize(source)), picked.end());
  for (Int back = 1; back <= std::ssize(dims); ++back) {
    if (source.end()[-back] == 1) dims.end()[-back] = 1;
  }
  return dims;
}

}  // namespace tensorlaws::detail
