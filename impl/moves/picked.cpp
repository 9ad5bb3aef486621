#include "moves/picked.hpp"

#include <algorithm>
#include <numeric>
#include <variant>

#include "moves/positions.hpp"

namespace tensorlaws::impl::detail {
namespace {

using tensorlaws::detail::axes_taken;
using tensorlaws::detail::dims_of;
using tensorlaws::detail::is_ellipsis;

bool counts_as_index(const PickItem& one) {
  return std::holds_alternative<Int>(one) || dims_of(one) != nullptr;
}

bool indices_stand_together(const PickItems& items) {
  const auto first = std::ranges::find_if(items, counts_as_index);
  return std::is_partitioned(first, items.end(), counts_as_index);
}

/// The refusal for an index or a mask that is no tensor, if any.
std::optional<Error> check_as_tensor(const PickItem& one, const Limits& limits) {
  const Ints* dims = dims_of(one);
  if (dims == nullptr) return std::nullopt;
  const auto shape = Shape::make(*dims, limits);
  if (!shape) return shape.error();
  const auto* index = std::get_if<item::IndexTensor>(&one);
  const auto entries = index ? index->indices.size() : std::get<item::MaskTensor>(one).mask.size();
  if (entries != shape->numel()) return Error::value_count_mismatch;
  return std::nullopt;
}

}  // namespace

Result<Picked> Picked::make(const Shape& input, const PickItems& items, const Limits& limits) {
  for (const PickItem& one : items) {
    if (const auto error = check_as_tensor(one, limits)) return refuse(*error);
  }
  if (std::ranges::count_if(items, is_ellipsis) > 1) return refuse(Error::bad_subscript);
  const std::size_t taken = axes_taken(items);
  if (taken > input.rank()) return refuse(Error::coordinate_rank_mismatch);

  Picked p;
  p.input_ = input;
  const bool together = indices_stand_together(items);
  std::size_t axis = 0;
  const auto keep_whole = [&](std::size_t end) {
    for (; axis < end; ++axis) p.keep(axis, input[axis], 1);
  };
  for (const PickItem& one : items) {
    if (together && counts_as_index(one)) p.before_ = p.plane_.rank;
    if (is_ellipsis(one)) keep_whole(axis + input.rank() - taken);
    if (const auto error = p.take(one, axis)) return refuse(*error);
    axis += axes_taken(one);
  }
  keep_whole(input.rank());
  if (!p.broadcasts_) return refuse(Error::incompatible_broadcast);

  std::array<Int, 2 * max_rank + 1> dims{};
  const auto plane = p.plane_.dims();
  auto* end = std::ranges::copy(plane.first(p.before_), dims.data()).out;
  end = std::ranges::copy(p.common_.dims(), end).out;
  end = std::ranges::copy(plane.subspan(p.before_), end).out;
  return Shape::make(std::span(dims.data(), end), limits).map([&](const Shape& shape) {
    p.shape_ = shape;
    return p;
  });
}

std::optional<Error> Picked::take(const PickItem& one, std::size_t axis) {
  if (const auto* integer = std::get_if<Int>(&one)) {
    const auto position = from_front(*integer, input_[axis]);
    if (!position) return Error::out_of_range;
    start_[axis] = *position;
  } else if (const auto* slice = std::get_if<item::Slice>(&one)) {
    if (slice->step == 0) return Error::zero_step;
    const auto [first, length] = range_of(input_[axis], slice->start, slice->stop, slice->step);
    start_[axis] = first;
    keep(axis, length, slice->step);
  } else if (const auto* index = std::get_if<item::IndexTensor>(&one)) {
    if (!check_indices(index->indices, input_[axis])) return Error::out_of_range;
    join(index->dims);
    indices_[index_count_++] = {&one, axis};
  } else if (const auto* mask = std::get_if<item::MaskTensor>(&one)) {
    for (std::size_t k = axis; const Int extent : mask->dims) {
      if (extent != input_[k++]) return Error::index_shape_mismatch;
    }
    const Int chosen = std::ssize(mask->mask) - loops::count_of(mask->mask, 0);
    join({&chosen, 1});
    if (!mask->dims.empty()) indices_[index_count_++] = {&one, axis};
  } else if (!is_ellipsis(one)) {
    keep(axis, 1, 0);
  }
  return std::nullopt;
}

/// One axis too many is enough for the refusal.
void Picked::keep(std::size_t axis, Int length, Int step) {
  if (plane_.rank > max_rank) return;
  along_[plane_.rank] = axis;
  plane_.push(length, step);
}

/// No limit applies yet: the indices may broadcast to more cells than an empty result has.
void Picked::join(std::span<const Int> dims) {
  for (; common_.rank < dims.size(); ++common_.rank) {
    std::shift_right(common_.extents.begin(), common_.extents.end(), 1);
    common_.extents[0] = 1;
  }
  for (std::size_t k = common_.rank - dims.size(); const Int extent : dims) {
    Int& common = common_.extents[k++];
    if (common == 1) common = extent;
    if (extent != 1 && extent != common) broadcasts_ = false;
  }
}

Places Picked::places_under(std::span<const Int> strides) const {
  Places places(common_);
  for (const auto& [one, axis] : indices()) {
    if (const auto* index = std::get_if<item::IndexTensor>(one)) {
      places.add(*index, input_[axis], strides[axis]);
    } else {
      places.add(std::get<item::MaskTensor>(*one), strides.subspan(axis));
    }
  }
  return places;
}

bool Picked::names_a_cell_twice() const {
  const auto is_mask = [](Index index) {
    return std::holds_alternative<item::MaskTensor>(*index.item);
  };
  if (shape_.numel() == 0 || std::ranges::all_of(indices(), is_mask)) return false;

  // These strides number the places that the indices could name, with no gap.
  std::array<Int, max_rank> strides{};
  Int possible = 1;
  for (const auto& [one, axis] : indices()) {
    for (std::size_t k = axis; k < axis + axes_taken(*one); ++k) {
      strides[k] = possible;
      possible *= input_[k];
    }
  }
  const Int count = common_.cells();
  if (count > possible) return true;
  Ints named(static_cast<std::size_t>(count));
  places_under(strides).next(named);
  // A table of all places is worth its size only where the indices name enough of them.
  if (possible <= 64 * count) return !check_distinct(named, count, 1, possible);
  std::ranges::sort(named);
  return std::ranges::adjacent_find(named) != named.end();
}

Planes Picked::in_input(std::span<const Int> strides) const {
  Axes plane = plane_;
  for (std::size_t k = 0; k < plane.rank; ++k) {
    // A step that is never taken may be large enough to overflow the stride.
    if (plane.extents[k] > 1) plane.strides[k] *= strides[along_[k]];
  }
  const Int shift = std::inner_product(strides.begin(), strides.end(), start_.begin(), Int{0});
  return {shift, plane, places_under(strides)};
}

Planes Picked::in_picked(std::span<const Int> strides) const {
  Axes plane, places;
  for (std::size_t k = 0; k < shape_.rank(); ++k) {
    const bool is_common = k >= before_ && k < before_ + common_.rank;
    (is_common ? places : plane).push(shape_[k], strides[k]);
  }
  return {0, plane, Places(places)};
}

}  // namespace tensorlaws::impl::detail
