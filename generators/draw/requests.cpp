#include <algorithm>
#include <limits>

#include <tensorlaws/reference/steps.hpp>

#include "generators/draw/draw.hpp"

namespace tensorlaws::detail {
namespace {

/// Any bound at all: absent, inside, just outside or extreme.
std::optional<Int> any_bound(Draw& draw, Int extent) {
  if (draw.one_in(5)) return std::nullopt;
  const bool negative = draw.profile().negative_positions && draw.one_in(2);
  if (draw.one_in(4)) return draw.extreme(negative);
  const Int reach = std::min(extent, std::numeric_limits<Int>::max() - 3) + 2;
  const Int size = draw.one_in(4) ? reach - draw.between(0, 2) : draw.between(0, reach);
  return negative ? -size : size;
}

/// Builds a valid request of each kind for a tensor of shape `dims`.
struct Valid {
  using Made = std::optional<Op>;

  Draw& draw;
  const Ints& dims;
  Int rank = std::ssize(dims);

  Int spelled_axis(std::size_t k) const { return draw.spelled(static_cast<Int>(k), rank); }

  std::optional<std::size_t> axis_where(auto suits) const {
    std::vector<std::size_t> axes;
    for (std::size_t k = 0; k < dims.size(); ++k) {
      if (suits(dims[k])) axes.push_back(k);
    }
    if (axes.empty()) return std::nullopt;
    return draw.pick_from(axes);
  }

  Ints any_coordinate() const { return draw.spelled(draw.coordinate(dims), dims); }

  Int any_index() const { return draw.spelled(draw.flat_position(dims), cell_count(dims)); }

  Made operator()(const op::Filled&) const { return op::Filled{dims, draw.value()}; }

  Made operator()(const op::FromValues&) const { return op::FromValues{dims, draw.values(dims)}; }

  Made operator()(const OneOf<op::Inspect, op::Clone, op::Assign, op::Pointwise, op::Exchange> auto&
                      blank) const {
    return blank;
  }
  Made operator()(const op::Observe&) const {
    return op::Observe{draw.raw_index(cell_count(dims))};
  }

  Made operator()(const op::Read&) const {
    if (cell_count(dims) == 0) return {};
    return op::Read{any_coordinate()};
  }

  Made operator()(const op::Write&) const {
    if (cell_count(dims) == 0) return {};
    return op::Write{any_coordinate(), draw.value()};
  }

  Made operator()(const op::ReadFlat&) const {
    if (cell_count(dims) == 0) return {};
    return op::ReadFlat{any_index()};
  }

  Made operator()(const op::WriteFlat&) const {
    if (cell_count(dims) == 0) return {};
    return op::WriteFlat{any_index(), draw.value()};
  }

  Made operator()(const op::Reshape&) const {
    const Ints target = draw.equal_count(dims);
    return op::Reshape{draw.one_in(4) ? draw.with_inferred(target) : target};
  }

  Made operator()(const op::Permute&) const {
    return op::Permute{draw.spelled(draw.permutation(dims.size()), Ints(dims.size(), rank))};
  }

  Made operator()(const op::Transpose&) const {
    const Int count = std::max<Int>(rank, 1);
    if (rank > 2 && draw.one_in(3)) {
      return op::Transpose{{draw.spelled(rank - 2, rank), draw.spelled(rank - 1, rank)}};
    }
    const Int a = draw.between(0, count - 1);
    const Int b = draw.one_in(10) ? a : (a + draw.between(1, count - 1)) % count;
    return op::Transpose{{draw.spelled(a, count), draw.spelled(b, count)}};
  }

  Made operator()(const op::BroadcastTo&) const {
    Ints target = dims;
    const Int added = std::min(draw.pick({0, 0, 1, 1, 2}), draw.profile().max_rank - rank);
    target.insert(target.begin(), std::max<Int>(added, 0), 1);
    for (Int& extent : target) {
      if (extent != 1 || draw.one_in(4)) continue;
      const Int most = draw.room() / std::max<Int>(cell_count(target), 1);
      extent = draw.log_between(1, std::min(most, draw.pick({3, 5, 5, 70})));
      if (draw.profile().empty_tensors && draw.one_in(16)) extent = 0;
    }
    return op::BroadcastTo{target};
  }

  Made operator()(const op::Slice&) const {
    if (dims.empty()) return {};
    return draw.slice(dims, draw.axis(dims));
  }

  Made operator()(const op::Narrow&) const {
    if (dims.empty()) return {};
    const std::size_t k = draw.axis(dims);
    const Int least = dims[k] == 0 || (draw.profile().empty_tensors && draw.one_in(8)) ? 0 : 1;
    const Int last = dims[k] - least;
    const Int start =
        draw.pick({0, std::min<Int>(1, last), draw.between(0, last), draw.between(0, last), last});
    Int length = draw.one_in(3) ? dims[k] - start : draw.between(least, dims[k] - start);
    // Whole vectors, from any start.
    if (length > 4 && draw.one_in(2)) length -= length % (length > 16 ? draw.pick({4, 8, 16}) : 4);
    return op::Narrow{spelled_axis(k), draw.spelled(start, dims[k]), least == 0 ? 0 : length};
  }

  Made operator()(const op::Select&) const {
    const auto k = axis_where([](Int extent) { return extent > 0; });
    if (!k) return {};
    return op::Select{spelled_axis(*k), draw.spelled(draw.position(dims[*k]), dims[*k])};
  }

  Made operator()(const op::Squeeze&) const {
    const auto k = axis_where([](Int extent) { return extent == 1; });
    if (!k) return {};
    return op::Squeeze{spelled_axis(*k)};
  }

  Made operator()(const op::Unsqueeze&) const {
    if (rank >= draw.profile().max_rank) return {};
    return op::Unsqueeze{draw.spelled(draw.between(0, rank), rank + 1)};
  }

  Made operator()(const op::Flip&) const {
    if (dims.empty()) return {};
    return op::Flip{spelled_axis(draw.axis(dims))};
  }

  Made operator()(const op::IndexSelect&) const {
    if (dims.empty()) return {};
    const std::size_t k = draw.axis(dims);
    const Int count = draw.pick_count(dims, k, Use::read);
    return op::IndexSelect{spelled_axis(k),
                           draw.spelled_indices(draw.indices(dims[k], count, Use::read), dims[k])};
  }

  op::Gather gather(Use use) const {
    const std::size_t k = draw.axis(dims);
    const Ints shape = with_extent(dims, k, draw.pick_count(dims, k, use));
    return {spelled_axis(k), shape,
            draw.spelled_indices(draw.indices(dims[k], shape, k, use), dims[k])};
  }

  Made operator()(const op::Gather&) const {
    if (dims.empty()) return {};
    return gather(Use::read);
  }

  Made operator()(const op::Scatter&) const {
    if (dims.empty()) return {};
    op::Gather places = gather(Use::write);
    return op::Scatter{places.axis, std::move(places.indices)};
  }

  Made operator()(const op::Subscript&) const {
    return op::Subscript{draw.subscript(dims, Use::read)};
  }

  Made operator()(const op::Replace&) const {
    return op::Replace{draw.subscript(dims, Use::write)};
  }

  Made operator()(const op::Split&) const {
    if (dims.empty()) return {};
    const std::size_t k = draw.axis(dims);
    const Ints sizes = draw.partition(dims[k]);
    return op::Split{spelled_axis(k), sizes, static_cast<Piece>(draw.position(std::ssize(sizes)))};
  }

  Made operator()(const op::Concat&) const {
    if (dims.empty()) return {};
    const std::size_t k = draw.axis(dims);
    const Int spare = draw.longest(dims, k) - (dims[k] > draw.room() ? 0 : dims[k]);
    return op::Concat{Slots(draw.several(spare + 1) - 1), spelled_axis(k)};
  }

  Made operator()(const op::Stack&) const {
    if (rank >= draw.profile().max_rank) return {};
    Ints stacked = dims;
    stacked.push_back(1);
    const Int count = draw.several(draw.longest(stacked, dims.size()));
    return op::Stack{Slots(count - 1),
                     draw.spelled(draw.one_in(4) ? rank : draw.between(0, rank), rank + 1)};
  }

  Made operator()(const op::Pad&) const { return draw.pad(dims, draw.pad_mode()); }

  Made operator()(const op::Tile&) const { return draw.tile(dims); }

  Made operator()(const op::Repeat&) const {
    if (dims.empty()) return {};
    const std::size_t k = draw.axis(dims);
    return op::Repeat{spelled_axis(k), draw.repeat_counts(dims, k)};
  }

  Made operator()(const op::Roll&) const {
    if (dims.empty()) return {};
    const std::size_t k = draw.axis(dims);
    return op::Roll{spelled_axis(k), draw.shift(dims[k])};
  }

  Made operator()(const op::Where&) const { return op::Where{draw.mask(cell_count(dims))}; }

  Made operator()(const op::Pick&) const {
    if (dims.empty()) return {};
    return op::Pick{draw.pick_items(dims, Use::read)};
  }
  template <OneOf<op::Put, op::PutCopy> One>
  Made operator()(const One&) const {
    return One{draw.pick_items(dims, Use::write)};
  }
  Made operator()(const op::Triangle&) const {
    if (rank < 2) return {};
    return op::Triangle{draw.one_in(2), draw.diagonal(dims[rank - 2], dims[rank - 1])};
  }
};

}  // namespace

std::optional<Op> Draw::request(const Op& blank, const Ints& dims) {
  return std::visit(Valid{*this, dims}, blank);
}

std::vector<Ints> Draw::other_inputs(const Op& op, const Ints& dims) {
  if (const auto* concat = std::get_if<op::Concat>(&op)) {
    if (const auto k = axis_among(concat->axis, dims.size()))
      return joinable(dims, *k, concat->with.size());
  }
  if (const auto* scatter = std::get_if<op::Scatter>(&op)) {
    if (const auto k = axis_among(scatter->axis, dims.size())) {
      const Int across = cells_across(dims, *k);
      const Int length =
          across > 0 ? std::ssize(scatter->indices) / across : pick_count(dims, *k, Use::write);
      return {with_extent(dims, *k, length)};
    }
  }
  if (const auto* replace = std::get_if<op::Replace>(&op))
    return {dims_after(op::Subscript{replace->items}, dims, no_limits).value_or(dims)};
  if (const PickItems* items = pick_items_of(op); items && !std::holds_alternative<op::Pick>(op)) {
    const Ints picked = dims_after(op::Pick{*items}, dims, no_limits).value_or(dims);
    if (one_in(2)) return {picked};
    return {one_in(2) ? Ints(profile().min_rank, 1) : squashed(picked)};
  }
  std::vector<Ints> alike;
  for_each_other_input(op, [&](Slot) { alike.push_back(dims); });
  return alike;
}

op::Slice Draw::slice(const Ints& dims, std::size_t axis) {
  const Int extent = dims[axis];
  const bool backward = profile().negative_steps && profile().min_argument < 0 && one_in(3);
  const Int stride = one_in(5) ? log_between(1, std::min<Int>(extent, 1 << 20) + 8)
                               : pick({1, 1, 1, 2, 2, 2, 3, 3, 4});
  op::Slice slice{spelled(static_cast<Int>(axis), std::ssize(dims))};
  slice.step = one_in(tiny() ? 8 : 20) ? extreme(backward) : backward ? -stride : stride;

  // Half of all bounds give nothing, so most are aimed to keep cells, and more so in large cases.
  if (extent == 0 || (profile().empty_tensors && one_in(cells_ == 0 ? 2 : 6))) {
    slice.start = any_bound(*this, extent);
    slice.stop = any_bound(*this, extent);
    return slice;
  }
  const Int margin = one_in(2) ? std::min<Int>(extent / 2, 4) : extent - 1;
  const Int low = between(0, margin);
  const Int high = between(std::max(low, extent - 1 - margin), extent - 1);
  if (!one_in(4)) slice.start = spelled(backward ? high : low, extent);
  const Int stop = backward ? low - 1 : high + 1;
  if (stop >= 0 && !one_in(4)) slice.stop = spelled(stop, extent);
  return slice;
}

op::Slice Draw::stepped_slice(const Ints& dims, std::size_t axis) {
  const Int extent = dims[axis];
  const bool backward = profile().negative_steps && profile().min_argument < 0 && one_in(2);
  op::Slice slice{static_cast<Int>(axis)};
  slice.step = pick({1, 2, 2, 2, 3, 3, 4}) * (backward ? -1 : 1);
  if (one_in(2)) return slice;
  const Int low = between(0, std::min<Int>((extent - 1) / 2, 3));
  const Int high = extent - 1 - between(0, std::min<Int>((extent - 1) / 2, 3));
  if (!one_in(3)) slice.start = spelled(backward ? high : low, extent);
  const Int stop = backward ? low - 1 : high + 1;
  if (stop >= 0 && one_in(2)) slice.stop = spelled(stop, extent);
  return slice;
}

Ints Draw::with_inferred(Ints dims) {
  const auto zeros = std::ranges::count(dims, 0);
  if (!profile().inferred_extent || dims.empty() || zeros > 1) return dims;
  *(zeros == 1 ? std::ranges::find(dims, 0) : dims.begin() + between(0, std::ssize(dims) - 1)) = -1;
  return dims;
}

}  // namespace tensorlaws::detail
