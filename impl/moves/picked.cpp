#include "moves/picked.hpp"

#include <algorithm>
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
    for (; axis < end; ++axis) p.keep(input[axis], {axis, 1});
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
    keep(length, {axis, slice->step});
  } else if (const auto* index = std::get_if<item::IndexTensor>(&one)) {
    if (!check_indices(index->indices, input_[axis])) return Error::out_of_range;
    join(index->dims);
    indices_[index_count_++] = {&one, axis, dense_axes(*Shape::make(index->dims, wide_limits))};
  } else if (const auto* mask = std::get_if<item::MaskTensor>(&one)) {
    for (std::size_t k = axis; const Int extent : mask->dims) {
      if (extent != input_[k++]) return Error::index_shape_mismatch;
    }
    Axes positions;
    positions.push(std::ssize(mask->mask) - loops::count_of(mask->mask, 0), 1);
    join(positions.dims());
    if (!mask->dims.empty()) indices_[index_count_++] = {&one, axis, positions};
  } else if (!is_ellipsis(one)) {
    keep(1, {});
  }
  return std::nullopt;
}

/// One axis too many is enough for the refusal.
void Picked::keep(Int extent, Kept kept) {
  if (plane_.rank > max_rank) return;
  kept_[plane_.rank] = kept;
  plane_.push(extent, 0);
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

/// The offsets that the indices give under some strides of the input, in row-major order.
class Picked::Places {
 public:
  Places(const Picked& p, std::span<const Int> strides) : terms_(p.index_count_) {
    for (std::size_t n = 0; Term & term : terms_) {
      const auto& [one, axis, positions] = p.indices_[n++];
      term.walk = Odometer(p.common_.dims(), stretched(positions, p.common_.dims())->steps());
      if (const auto* index = std::get_if<item::IndexTensor>(one)) {
        term.entries = index->indices.data();
        term.wrap = p.input_[axis];
        term.stride = strides[axis];
      } else {
        const auto& mask = std::get<item::MaskTensor>(*one);
        term.owned = true_offsets(mask, strides.subspan(axis), positions.extents[0]);
        term.entries = term.owned.data();
      }
    }
  }

  void next(std::span<Int> offsets) {
    std::ranges::fill(offsets, 0);
    for (Term& term : terms_) {
      term.walk.advance(std::ssize(offsets),
                        [sums = offsets.data(), entries = term.entries, wrap = term.wrap,
                         stride = term.stride](Int j, Int at) {
                          sums[j] += (entries[at] < 0 ? entries[at] + wrap : entries[at]) * stride;
                        });
    }
  }

 private:
  struct Term {
    Odometer walk;
    const Int* entries = nullptr;
    Int wrap = 0;
    Int stride = 1;
    Ints owned;
  };

  static Ints true_offsets(const item::MaskTensor& mask, std::span<const Int> strides, Int count) {
    // Every cell writes, so that nothing branches on the mask. The last may write past the count.
    Ints offsets(static_cast<std::size_t>(count) + 1);
    Int* next = offsets.data();
    Odometer(mask.dims, strides)
        .advance(std::ssize(mask.mask), [&next, cells = mask.mask.data()](Int j, Int offset) {
          *next = offset;
          next += cells[j] != 0 ? 1 : 0;
        });
    return offsets;
  }

  std::vector<Term> terms_;
};

bool Picked::names_a_cell_twice() const {
  if (shape_.numel() == 0) return false;
  // Numbers the places that the indices could name.
  std::array<Int, max_rank> strides{};
  Int places = 1;
  bool only_masks = true;
  for (const Index& index : std::span(indices_).first(index_count_)) {
    only_masks &= std::holds_alternative<item::MaskTensor>(*index.item);
    for (std::size_t k = index.axis; k < index.axis + axes_taken(*index.item); ++k) {
      strides[k] = places;
      places *= input_[k];
    }
  }
  if (only_masks) return false;
  if (common_.cells() > places) return true;
  Ints named(static_cast<std::size_t>(common_.cells()));
  Places(*this, strides).next(named);
  // A table of all places would cost more than the list, where that names few of them.
  if (places <= 64 * std::ssize(named)) return !check_distinct(named, std::ssize(named), 1, places);
  std::ranges::sort(named);
  return std::ranges::adjacent_find(named) != named.end();
}

void Picked::read(const F32* in, std::span<const Int> input, F32* out,
                  std::span<const Int> picked) const {
  copy(in, out, input, picked, true);
}

void Picked::write(const F32* in, std::span<const Int> picked, F32* out,
                   std::span<const Int> input) const {
  copy(in, out, input, picked, false);
}

void Picked::copy(const F32* in, F32* out, std::span<const Int> input, std::span<const Int> picked,
                  bool reading) const {
  Axes there = plane_, here = plane_;
  for (std::size_t k = 0; k < plane_.rank; ++k) {
    if (plane_.extents[k] > 1) there.strides[k] = input[kept_[k].axis] * kept_[k].step;
    here.strides[k] = picked[k < before_ ? k : k + common_.rank];
  }
  Int shift = 0;
  for (std::size_t k = 0; k < input.size(); ++k) shift += start_[k] * input[k];
  const loops::Nest plane = reading
                                ? loops::simplify(as_cells(in) + shift, there.steps(),
                                                  as_cells(out), here.steps(), here.dims())
                                : loops::simplify(as_cells(in), here.steps(), as_cells(out) + shift,
                                                  there.steps(), here.dims());
  Places places(*this, input);
  Odometer order(common_.dims(), picked.subspan(before_));
  std::array<Int, 1024> far, near;
  for (Int left = common_.cells(); left > 0; left -= std::ssize(far)) {
    const Int count = std::min(left, std::ssize(far));
    places.next(std::span(far).first(static_cast<std::size_t>(count)));
    order.advance(count, [&](Int j, Int offset) { near[static_cast<std::size_t>(j)] = offset; });
    loops::copy_planes(
        plane, {reading ? far.data() : near.data(), reading ? near.data() : far.data(), count});
  }
}

}  // namespace tensorlaws::impl::detail
