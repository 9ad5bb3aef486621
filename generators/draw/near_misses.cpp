#include <algorithm>
#include <limits>

#include <tensorlaws/reference/steps.hpp>

#include "generators/draw/bad_extents.hpp"
#include "generators/draw/draw.hpp"

namespace tensorlaws::detail {
namespace {

constexpr Int least_int = std::numeric_limits<Int>::min();
constexpr Int most_int = std::numeric_limits<Int>::max();

/// Breaks one thing in a request for a tensor of shape `dims`.
struct Break {
  Draw& draw;
  const Ints& dims;
  std::vector<Ints>& others;
  Int rank = std::ssize(dims);

  /// Not a position among `count`, though often `valid` in a narrower integer.
  Int outside(Int valid, Int count) const {
    count = std::min(count, most_int / 4);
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
        return draw.pick(
            {least_int, least_int + 1, most_int, 0x7fff'ffff, -0x8000'0000L, 0xffff'ffff});
      default:
        return plus_a_wrap(draw, valid);
    }
  }

  Int extent_of(Int axis) const {
    return axis >= -rank && axis < rank ? dims[(axis + rank) % rank] : 0;
  }

  template <class Entry>
  void length(std::vector<Entry>& list, std::type_identity_t<Entry> extra) const {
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
  /// A triangle is refused only for the rank of its input.
  void operator()(OneOf<op::Pointwise, op::Exchange, op::Triangle> auto&) const {}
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
    const Int extent = std::min(extent_of(o.axis), most_int / 4);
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
        o.length = draw.pick({-1, -1, -first, -extent, least_int});
        break;
      case 4:  // The end of the window wraps.
        o.length = draw.pick({most_int, 0xffff'ffff, (Int{1} << 32) - first, 0x7fff'ffff,
                              plus_a_wrap(draw, o.length)});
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

  void operator()(OneOf<op::Flip, op::Roll> auto& o) const { o.axis = outside(o.axis, rank); }

  void entry(Ints& indices, Int extent) const {
    if (indices.empty()) indices.push_back(0);
    Int& one = indices[draw.position(std::ssize(indices))];
    one = outside(one, extent);
  }

  /// Two entries that are `stride` apart, or a multiple of that, name one position.
  void duplicate(Ints& indices, Int extent, Int count, Int stride) const {
    if (count < 2 || std::ssize(indices) < count * stride) return;
    const Int place = draw.position(std::ssize(indices));
    const Int along = place / stride % count;
    const Int twin = place + ((along + draw.between(1, count - 1)) % count - along) * stride;
    if (twin >= std::ssize(indices)) return;
    const Int same = indices[twin];
    indices[place] = draw.one_in(2) || same < -extent || same >= extent ? same
                     : same < 0                                         ? same + extent
                                                                        : same - extent;
  }

  /// The index of a `gather` or a `scatter`, whose entries fill `shape`.
  void index(Int& axis, Ints& shape, Ints& indices) const {
    switch (draw.index(6)) {
      case 0:
        axis = outside(axis, rank);
        return;
      case 1:
        return length(indices, 0);
      case 2:
      case 3:
        shape = draw.lookalike(shape);
        if (cell_count(shape) <= draw.room()) indices.resize(cell_count(shape));
        return;
      default:
        if (!indices.empty()) entry(indices, extent_of(axis));
    }
  }

  void operator()(op::IndexSelect& o) const {
    if (!draw.one_in(4)) return entry(o.indices, extent_of(o.axis));
    o.axis = outside(o.axis, rank);
  }

  void operator()(op::Gather& o) const {
    const bool spoilt = nonzero_product(o.dims) > draw.room() ||
                        std::ranges::any_of(o.dims, [](Int extent) { return extent < 0; });
    if (spoilt || draw.one_in(6)) return spoil_shape(draw, o.dims);
    index(o.axis, o.dims, o.indices);
  }

  void operator()(op::Scatter& o) const {
    Ints& source = others[0];
    const auto k = axis_among(o.axis, source.size());
    if (!k || o.indices.empty() || !draw.one_in(4)) return index(o.axis, source, o.indices);
    if (cell_count(source) > 0)
      duplicate(o.indices, extent_of(o.axis), source[*k], stride_of(source, *k));
  }

  void subscript(Subscript& items) const {
    const auto insert = [&](const SubscriptItem& one) {
      items.insert(items.begin() + draw.between(0, std::ssize(items)), one);
    };
    if (draw.one_in(8)) {
      SubscriptItem twice = item::Ellipsis{};
      if (draw.one_in(2)) twice.emplace<item::List>().indices = {0};
      while (std::ranges::count(items, twice.index(), &SubscriptItem::index) < 2) insert(twice);
      return;
    }
    const Ints axes = axes_of(items, rank);
    const std::size_t k = draw.index(items.size() + 1);
    if (k == items.size() || !takes_an_axis(items[k])) {
      while (std::ranges::count_if(items, takes_an_axis) <= rank)
        insert(draw.pick<SubscriptItem>({Int{0}, item::Slice{}}));
    } else if (auto* list = std::get_if<item::List>(&items[k])) {
      entry(list->indices, extent_of(axes[k]));
    } else if (auto* masked = std::get_if<item::Masked>(&items[k])) {
      length(masked->mask, draw.one_in(3) ? 1 : 0);
    } else if (auto* slice = std::get_if<item::Slice>(&items[k]); slice && draw.one_in(2)) {
      slice->step = 0;
    } else {
      items[k] = outside(0, extent_of(axes[k]));
    }
  }

  void operator()(op::Subscript& o) const { subscript(o.items); }

  void operator()(op::Replace& o) const {
    const Ints axes = axes_of(o.items, rank);
    for (std::size_t k = 0; k < o.items.size(); ++k) {
      auto* list = std::get_if<item::List>(&o.items[k]);
      if (list && draw.one_in(2))
        return duplicate(list->indices, extent_of(axes[k]), std::ssize(list->indices), 1);
    }
    if (draw.one_in(2)) return subscript(o.items);
    others[0] = draw.lookalike(others[0]);
  }

  /// Gives `tensor` a shape that a careless library might take for its own.
  void reshape(auto& tensor, auto& entries) const {
    if (draw.one_in(6)) return length(entries, 0);
    tensor.dims = draw.lookalike(tensor.dims);
    if (cell_count(tensor.dims) <= draw.room()) entries.resize(cell_count(tensor.dims));
  }

  void pick(PickItems& items) const {
    const auto insert = [&](const PickItem& one) {
      items.insert(items.begin() + draw.between(0, std::ssize(items)), one);
    };
    if (items.empty() || draw.one_in(8)) {
      if (draw.one_in(2)) {
        while (std::ranges::count_if(items, is_ellipsis) < 2) insert(item::Ellipsis{});
      } else {
        while (axes_taken(items) <= dims.size())
          insert(draw.pick<PickItem>({Int{0}, item::Slice{}}));
      }
      return;
    }
    std::size_t k = draw.index(items.size());
    if (dims_of(items[k]) == nullptr) k = draw.index(items.size());
    const Int extent = extent_of(axes_of(items, rank)[k]);
    if (auto* mask = std::get_if<item::MaskTensor>(&items[k])) {
      reshape(*mask, mask->mask);
    } else if (auto* index = std::get_if<item::IndexTensor>(&items[k])) {
      if (index->indices.empty() || draw.one_in(2)) return reshape(*index, index->indices);
      entry(index->indices, extent);
      if (!holds(index->type, index->indices)) index->type = draw.profile().index_dtypes.front();
    } else if (auto* slice = std::get_if<item::Slice>(&items[k]); slice && draw.one_in(2)) {
      slice->step = 0;
    } else {
      items[k] = outside(0, extent);
    }
  }

  void operator()(op::Pick& o) const { pick(o.items); }

  void operator()(OneOf<op::Put, op::PutCopy> auto& o) const {
    if (draw.one_in(2)) return pick(o.items);
    if (draw.one_in(3)) {
      // Each index repeats an entry, so that some place comes twice.
      for (PickItem& one : o.items) {
        auto* index = std::get_if<item::IndexTensor>(&one);
        if (index && !index->indices.empty()) index->indices.back() = index->indices.front();
      }
      return;
    }
    others[0] = draw.lookalike(others[0]);
  }

  /// One of `sizes` is negative, or so large that a sum or a product of it wraps.
  void size(Ints& sizes) const {
    if (sizes.empty()) sizes.push_back(1);
    Int& one = sizes[draw.position(std::ssize(sizes))];
    const Int power = Int{1} << draw.pick({16, 30, 31, 32, 61, 62});
    one = draw.pick({-1, -1, -2, least_int, most_int, most_int - 1, 0xffff'ffff, power, power + 1,
                     plus_a_wrap(draw, one)});
  }

  void operator()(op::Split& o) const {
    if (o.sizes.empty()) o.sizes.push_back(0);
    Int& one = o.sizes[draw.position(std::ssize(o.sizes))];
    const Int was = std::clamp(one, least_int / 2, most_int / 2);
    switch (draw.index(8)) {
      case 0:
        o.axis = outside(o.axis, rank);
        break;
      case 1:
        length(o.sizes, 1);
        break;
      case 2:
        size(o.sizes);
        break;
      case 3:  // The sum is still right.
        one = was + 1;
        o.sizes.insert(draw.one_in(2) ? o.sizes.begin() : o.sizes.end(), -1);
        break;
      case 4: {  // The sum wraps to what is right.
        const Int half = draw.pick({most_int, 0x7fff'ffff});
        o.sizes.insert(o.sizes.end(), {half, half, 2});
        break;
      }
      default:
        one = was + draw.pick({-1, 1});
    }
    o.piece = static_cast<Piece>(std::min<std::size_t>(
        static_cast<std::size_t>(o.piece), std::max<std::size_t>(o.sizes.size(), 1) - 1));
  }

  template <OneOf<op::Concat, op::Stack> Join>
  void operator()(Join& o) const {
    const bool stacks = std::is_same_v<Join, op::Stack>;
    if (stacks && rank == draw.profile().limits.rank && draw.one_in(2)) return;
    if (draw.one_in(4)) {
      o.axis = outside(o.axis, rank + (stacks ? 1 : 0));
      return;
    }
    if (others.empty()) {
      o.with.emplace_back();
      others.push_back(dims);
    }
    Ints& odd_one = others[draw.position(std::ssize(others))];
    odd_one = draw.lookalike(odd_one);
  }

  void operator()(op::Pad& o) const {
    Ints& side = draw.one_in(2) ? o.before : o.after;
    const auto empty_axis = std::ranges::find(dims, 0) - dims.begin();
    if (empty_axis < std::min(rank, std::ssize(side)) && !draw.one_in(4)) {
      side[empty_axis] = 1;
      o.mode = draw.pick<PadMode>({PadMode::edge, PadMode::reflect, PadMode::wrap});
    } else if (draw.one_in(3)) {
      length(side, 0);
      if (draw.one_in(2)) o.before = o.after = Ints(side);
    } else {
      size(side);
      // The two sides together wrap to a small extent.
      if (draw.one_in(3)) o.before = o.after = Ints(side);
    }
  }

  void operator()(op::Tile& o) const {
    if (draw.one_in(4)) return length(o.counts, 1);
    size(o.counts);
  }

  void operator()(op::Repeat& o) const {
    if (draw.one_in(5)) {
      o.axis = outside(o.axis, rank);
    } else if (draw.one_in(2)) {
      length(o.counts, draw.between(0, 1));
    } else {
      for (Int times = draw.between(1, 2); times > 0; --times) size(o.counts);
    }
  }

  void operator()(op::Where& o) const {
    if (draw.one_in(2)) return length(o.mask, 0);
    others[0] = draw.lookalike(others[0]);
  }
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
