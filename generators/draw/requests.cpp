#include <algorithm>
#include <limits>

#include <tensorlaws/reference/steps.hpp>

#include "generators/draw/draw.hpp"

namespace tensorlaws::detail {
namespace {

/// A number at or beside the edge of an integer type. As a bound or a step it is still valid.
Int extreme(Draw& draw, bool negative) {
  constexpr Int most = std::numeric_limits<Int>::max();
  const Int power = Int{1} << draw.pick({15, 16, 31, 31, 31, 31, 32, 32, 62});
  const Int size =
      draw.one_in(3) ? most - draw.pick({0, 0, 1, 2}) : power + draw.pick({-1, -1, -1, 0, 1, 2});
  const Int number = negative ? -size - draw.between(0, 1) : size;
  return std::clamp(number, draw.profile().min_argument, draw.profile().max_argument);
}

/// Any bound at all: absent, inside, just outside or extreme.
std::optional<Int> any_bound(Draw& draw, Int extent) {
  if (draw.one_in(5)) return std::nullopt;
  const bool negative = draw.profile().negative_positions && draw.one_in(2);
  if (draw.one_in(4)) return extreme(draw, negative);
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

  /// Favours the longest, where index arithmetic breaks, and the last, where vectors run.
  std::size_t any_axis() const {
    if (draw.one_in(4)) return std::ranges::max_element(dims) - dims.begin();
    return draw.one_in(4) ? dims.size() - 1 : draw.index(dims.size());
  }

  Ints any_coordinate() const { return draw.spelled(draw.coordinate(dims), dims); }

  Int any_index() const { return draw.spelled(draw.flat_position(dims), cell_count(dims)); }

  Made operator()(const op::Filled&) const { return op::Filled{dims, draw.value()}; }

  Made operator()(const op::FromValues&) const { return op::FromValues{dims, draw.values(dims)}; }

  Made operator()(const OneOf<op::Inspect, op::Clone, op::Assign> auto& blank) const {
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
    return draw.slice(dims, any_axis());
  }

  Made operator()(const op::Narrow&) const {
    if (dims.empty()) return {};
    const std::size_t k = any_axis();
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
    return op::Flip{spelled_axis(any_axis())};
  }
};

}  // namespace

std::optional<Op> Draw::request(const Op& blank, const Ints& dims) {
  return std::visit(Valid{*this, dims}, blank);
}

std::vector<Ints> Draw::other_inputs(const Op& op, const Ints& dims) {
  return std::visit(
      [&]<class One>(const One&) -> std::vector<Ints> {
        if constexpr (OneOf<One, op::Assign>) return {dims};
        return {};
      },
      op);
}

op::Slice Draw::slice(const Ints& dims, std::size_t axis) {
  const Int extent = dims[axis];
  const bool backward = profile().negative_steps && profile().min_argument < 0 && one_in(3);
  const Int stride = one_in(5) ? log_between(1, std::min<Int>(extent, 1 << 20) + 8)
                               : pick({1, 1, 1, 2, 2, 2, 3, 3, 4});
  op::Slice slice{spelled(static_cast<Int>(axis), std::ssize(dims))};
  slice.step = one_in(tiny() ? 8 : 20) ? extreme(*this, backward) : backward ? -stride : stride;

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
