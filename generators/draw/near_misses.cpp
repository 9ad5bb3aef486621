#include <algorithm>
#include <limits>

#include <tensorlaws/reference/steps.hpp>

#include "generators/draw/bad_extents.hpp"
#include "generators/draw/draw.hpp"

namespace tensorlaws::detail {
namespace {

constexpr Int least = std::numeric_limits<Int>::min();
constexpr Int most = std::numeric_limits<Int>::max();

/// Breaks one thing in a request for a tensor of shape `dims`.
struct Break {
  Draw& draw;
  const Ints& dims;
  std::vector<Ints>& others;
  Int rank = std::ssize(dims);

  /// Not a position among `count`, though often `valid` in a narrower integer.
  Int outside(Int valid, Int count) const {
    count = std::min(count, most / 4);
    switch (draw.index(8)) {
      case 0:
      case 1:
        return count;
      case 2:
        return -count - 1;
      case 3:  // In range, if it is wrapped once too often.
        return draw.pick(
            {count + 1, draw.between(count, 2 * count), draw.between(-2 * count - 1, -count - 1)});
      case 4:
        return draw.pick({least, least + 1, most, 0x7fff'ffff, -0x8000'0000L, 0xffff'ffff});
      default:
        return plus_a_wrap(draw, valid);
    }
  }

  Int extent_of(Int axis) const {
    return axis >= -rank && axis < rank ? dims[(axis + rank) % rank] : 0;
  }

  void length(Ints& list, Int extra) const {
    if (list.empty() || draw.one_in(2)) {
      list.insert(draw.one_in(3) ? list.begin() : list.end(), extra);
    } else {
      list.erase(draw.one_in(3) ? list.begin() : list.end() - 1);
    }
  }

  void coordinate(Ints& at) const {
    if (at.size() != dims.size()) at.resize(dims.size());
    if (at.empty() || draw.one_in(4)) return length(at, 0);
    const std::size_t k = draw.index(at.size());
    // With the outer components at 0, the flat offset stays inside the tensor.
    if (draw.one_in(2)) std::fill_n(at.begin(), k, 0);
    at[k] = outside(at[k], dims[k]);
  }

  void operator()(op::Inspect&) const {}
  void operator()(op::Observe&) const {}
  void operator()(op::Clone&) const {}
  void operator()(op::Assign&) const { others[0] = draw.lookalike(others[0]); }

  void operator()(op::Filled& o) const { spoil_shape(draw, o.dims); }

  void operator()(op::FromValues& o) const {
    auto& recipe = std::get<Recipe>(o.values);
    const Int count = recipe.count;
    switch (draw.index(3)) {
      case 0:
        return spoil_shape(draw, o.dims);
      case 1:
        return spoil_count(draw, o.dims, count);
      default:
        recipe.count = draw.pick({count + 1, std::max<Int>(count - 1, 0), 0, 1, count * 2});
    }
  }

  void operator()(op::Read& o) const { coordinate(o.at); }
  void operator()(op::Write& o) const { coordinate(o.at); }
  void operator()(op::ReadFlat& o) const { o.index = outside(o.index, cell_count(dims)); }
  void operator()(op::WriteFlat& o) const { o.index = outside(o.index, cell_count(dims)); }

  void operator()(op::Reshape& o) const {
    const std::size_t way = draw.index(5);
    if (way == 0) return spoil_shape(draw, o.dims);
    if (way < 3) return spoil_count(draw, o.dims, cell_count(dims));
    spoil_inference(draw, o.dims, cell_count(dims));
  }

  void operator()(op::Permute& o) const {
    Ints& axes = o.axes;
    if (axes.empty() || draw.one_in(4)) {
      // What is left is still a permutation, of another rank.
      if (draw.one_in(2)) return length(axes, draw.pick({0, rank}));
      axes = draw.permutation(std::max<Int>(rank + draw.pick({-1, 1}), 0));
      return;
    }
    const std::size_t k = draw.index(axes.size());
    if (axes.size() == 1 || draw.one_in(2)) {
      axes[k] = outside(axes[k], rank);
    } else if (rank > 2 && draw.one_in(4)) {
      // The sum of the axes is still right.
      axes = draw.permutation(dims.size());
      std::ranges::replace(axes, 0, 1);
      std::ranges::replace(axes, rank - 1, rank - 2);
    } else {
      const Int twin = axes[(k + 1 + draw.index(axes.size() - 1)) % axes.size()];
      axes[k] = draw.one_in(2) ? twin : twin < 0 ? twin + rank : twin - rank;
    }
  }

  void operator()(op::Transpose& o) const {
    const std::size_t k = draw.index(2);
    o.axes[k] = outside(o.axes[k], std::max<Int>(rank, 1));
    // Equal axes tempt a shortcut that comes before the check.
    if (draw.one_in(4)) o.axes[1 - k] = o.axes[k];
  }

  void operator()(op::BroadcastTo& o) const {
    if (draw.one_in(3)) return spoil_shape(draw, o.dims);
    spoil_broadcast(draw, o.dims, dims);
  }

  void operator()(op::Slice& o) const {
    if (draw.one_in(2)) {
      o.step = 0;
    } else {
      o.axis = outside(o.axis, rank);
    }
  }

  void operator()(op::Narrow& o) const {
    const Int extent = std::min(extent_of(o.axis), most / 4);
    const Int first = std::clamp<Int>(o.start < 0 ? o.start + extent : o.start, 0, extent);
    switch (draw.index(7)) {
      case 0:
        o.axis = outside(o.axis, rank);
        break;
      case 1:
        o.start = outside(o.start, extent);
        break;
      case 2:  // An empty window still has to start inside.
        o = {o.axis, draw.pick({extent + 1, -extent - 1}), 0};
        break;
      case 3:
        o.length = draw.pick({-1, -1, -first, -extent, least});
        break;
      case 4:  // The end of the window wraps.
        o.length = draw.pick(
            {most, 0xffff'ffff, (Int{1} << 32) - first, 0x7fff'ffff, plus_a_wrap(draw, o.length)});
        break;
      default:
        o.length = extent - first + 1;
    }
  }

  void operator()(op::Select& o) const {
    if (draw.one_in(3)) {
      o.axis = outside(o.axis, rank);
    } else {
      o.index = outside(o.index, extent_of(o.axis));
    }
  }

  void operator()(op::Squeeze& o) const {
    o.axis = draw.one_in(2) ? outside(o.axis, rank) : draw.between(-rank, rank - 1);
  }

  void operator()(op::Unsqueeze& o) const {
    const bool already_too_many = rank == draw.profile().limits.rank;
    if (!already_too_many || draw.one_in(2)) o.axis = outside(o.axis, rank + 1);
  }

  void operator()(op::Flip& o) const { o.axis = outside(o.axis, rank); }
};

}  // namespace

Request Draw::near_miss(const Op& blank, const Ints& dims) {
  const std::optional<Op> valid = request(blank, dims);
  Request miss{valid.value_or(blank)};
  miss.others = other_inputs(miss.op, dims);
  // Where no request is valid, as for a flip of a scalar, the plainest one is the nearest miss.
  if (!valid && one_in(3)) return miss;
  // Two faults at once show whether refusals come in the spec's order.
  for (int faults = one_in(8) ? 2 : 1; faults > 0; --faults)
    std::visit(Break{*this, dims, miss.others}, miss.op);
  return miss;
}

Ints Draw::off_by_one(const Ints& dims, std::size_t axis) {
  Ints other = dims;
  other[axis] += dims[axis] < 2 || (dims[axis] < room_ && one_in(2)) ? 1 : -1;
  // Without its zero, an empty shape may be huge.
  return cell_count(other) <= room_ ? other : dims;
}

Ints Draw::lookalike(Ints dims) {
  switch (index(7)) {
    case 0:
      return equal_count(dims);
    case 1:
      return squashed(dims);
    case 2:
      std::ranges::reverse(dims);
      return dims;
    case 3:
    case 4:
    case 5:
      if (!dims.empty()) return off_by_one(dims, position(std::ssize(dims)));
      [[fallthrough]];
    default:
      dims.insert(one_in(2) ? dims.begin() : dims.end(), 1);
      return dims;
  }
}

}  // namespace tensorlaws::detail
