// The chains that an optimiser merges, cancels, moves or folds. The reference judges each result.

#include "properties/families.hpp"

namespace tensorlaws::detail::rewrite_laws {
namespace {

/// A tensor that goes from step to step. In some cases a `pointwise` stands between them.
class Line {
 public:
  Line(Script& s, Draw& draw, Named start)
      : s_(s), draw_(draw), now_(std::move(start)), woven_(draw.one_in(4)) {}
  Line(Script& s, Draw& draw, const Ints& dims) : Line(s, draw, dense(s, draw, dims)) {}

  const Named& now() const { return now_; }
  Ints dims() const { return now_.dims; }

  /// Says whether the step was valid, and could be sent.
  bool then(const Op& op) {
    const auto dims = s_.dims_after(now_, op);
    if (!dims || cell_count(*dims) > std::max(draw_.room(), cell_count(now_.dims))) return false;
    const auto made = s_.offer(now_, op).made;
    if (!made) return false;
    now_ = *made;
    if (woven_ && draw_.one_in(2)) now_ = s_.offer(now_, op::Pointwise{}).made.value_or(now_);
    return true;
  }

  Op fitted(Op op) { return with_inputs(s_, draw_, std::move(op), now_.dims); }
  Op some(const Op& kind) { return fitted(valid(draw_, kind, now_.dims)); }

  void must(const Op& op) {
    if (!then(op)) throw OutsideScope{"the subject has no step that this law needs"};
  }

 private:
  Script& s_;
  Draw& draw_;
  Named now_;
  bool woven_;
};

/// Compilers lower most operations to a few, and have most of their rules for those.
const Op& layout_kind(Draw& draw) {
  const OpSet basic =
      ops<op::Reshape, op::Permute, op::BroadcastTo, op::Slice, op::Concat, op::Pad>() &
      draw.scope().operations;
  return some_kind(draw,
                   basic.any() && draw.one_in(2)
                       ? basic
                       : of_role(Role::layout) & ~ops<op::Clone, op::Pointwise, op::Exchange>());
}

/// Optimisers confuse axes that have equal extents, or an extent of 1.
Ints shape_for(Draw& draw, const Op& kind) {
  Ints dims = draw.shape({.min_rank = std::min(draw.pick({0, 1, 2, 2, 3}), draw.profile().max_rank),
                          .unit_axis = ops<op::Squeeze, op::BroadcastTo>()[kind.index()]});
  if (!draw.tiny() || dims.size() > 4 || draw.one_in(3)) return dims;
  if (dims.size() > 3 || draw.one_in(2)) {
    // With a single prime, the extents of any reshape line up with those of some other shape.
    for (Int& extent : dims)
      extent = extent == 1 ? 1 : std::min(draw.pick({2, 2, 4}), draw.profile().max_argument);
    return dims;
  }
  const Int side =
      std::min({draw.between(2, 7), draw.profile().max_argument, draw.room() / 100 + 1});
  for (Int& extent : dims) extent = extent == 1 ? 1 : draw.one_in(3) ? draw.between(2, side) : side;
  return dims;
}

Int* axis_of(Op& op) {
  Int* axis = nullptr;
  for_each_field_of_type<Int>(op, [&](const Field& field, Int& integer) {
    if (quantity_of(field) == Quantity::axis) axis = &integer;
  });
  return axis;
}

/// Adds and gives a step of that kind, most often along the axis of `earlier`, however that is
/// spelt.
Op follow_with(Line& line, Draw& draw, const Op& kind, Op earlier) {
  const Int* wanted = draw.one_in(4) ? nullptr : axis_of(earlier);
  const std::size_t rank = line.dims().size();
  Op next = valid(draw, kind, line.dims());
  for (int tries = 0; tries < 8 && wanted && axis_of(next) &&
                      axis_among(*axis_of(next), rank) != axis_among(*wanted, rank);
       ++tries)
    next = valid(draw, kind, line.dims());
  // The same extents in another order pass most checks of a shape.
  if (std::holds_alternative<op::Reshape>(next) && draw.one_in(2))
    next = op::Reshape{permuted(line.dims(), draw.permutation(rank))};
  line.must(line.fitted(next));
  return next;
}

void twice(Script& s, Draw& draw) {
  const Op& kind = layout_kind(draw);
  Line line(s, draw, shape_for(draw, kind));
  const Op first = line.some(kind);
  line.must(first);
  for (Int more = draw.pick({1, 1, 1, 2}); more > 0; --more) {
    if (!draw.one_in(5) || !line.then(first)) follow_with(line, draw, kind, first);
  }
}

void pair(Script& s, Draw& draw) {
  const Op& kind = layout_kind(draw);
  Line line(s, draw, shape_for(draw, kind));
  Op last = line.some(kind);
  line.must(last);
  // Compilers work hardest to move a step that picks cells ahead of one that makes more.
  const OpSet picking =
      ops<op::Slice, op::Select, op::IndexSelect, op::Split>() & draw.scope().operations;
  for (Int more = draw.pick({1, 1, 2, 3}); more > 0; --more)
    last = follow_with(
        line, draw, picking.any() && draw.one_in(3) ? some_kind(draw, picking) : layout_kind(draw),
        last);
}

/// A chain of views, one more layout step, and a kernel that trusts what they say of their cells.
void after_views(Script& s, Draw& draw) {
  const OpSet viewing =
      (draw.one_in(3) ? ops<op::Reshape>()
                      : ops<op::Reshape, op::Split, op::Slice, op::Select, op::BroadcastTo>()) &
      draw.scope().operations;
  const Op& kind = viewing.any() && !draw.one_in(4) ? some_kind(draw, viewing) : layout_kind(draw);
  Line line(s, draw, follow(s, draw, draw.view_chain(shape_for(draw, kind), Use::read)));
  follow_with(line, draw, kind, op::Clone{});
  if (!draw.one_in(2)) line.then(op::Pointwise{});
}

/// Steps that lead back from shape `after` to `before`. They often restore the cells too.
std::vector<Op> way_back(Draw& draw, Op op, const Ints& before, const Ints& after) {
  if (auto* permute = std::get_if<op::Permute>(&op)) {
    for (Int& axis : permute->axes)
      axis = static_cast<Int>(axis_among(axis, before.size()).value());
    return {op::Permute{inverse(permute->axes)}};
  }
  if (auto* roll = std::get_if<op::Roll>(&op))
    return {op::Roll{roll->axis, -std::max(roll->shift, -draw.profile().max_argument)}};
  if (auto* squeeze = std::get_if<op::Squeeze>(&op)) return {op::Unsqueeze{squeeze->axis}};
  if (auto* unsqueeze = std::get_if<op::Unsqueeze>(&op)) return {op::Squeeze{unsqueeze->axis}};
  if (auto* stack = std::get_if<op::Stack>(&op)) return {op::Select{stack->axis, 0}};
  if (std::holds_alternative<op::Reshape>(op)) return {op::Reshape{before}};
  if (before == after) return {op};

  // What has grown is cut, and what was cut is padded.
  std::vector<Op> steps;
  for (std::size_t added = before.size(); added < after.size(); ++added)
    steps.emplace_back(op::Select{0, 0});
  if (before.size() > after.size()) return {op::Unsqueeze{axis_of(op) ? *axis_of(op) : 0}};
  const auto* pad = std::get_if<op::Pad>(&op);
  for (std::size_t k = 0; k < before.size(); ++k) {
    const Int extent = after[k + after.size() - before.size()];
    const Int start = pad ? pad->before[k] : 0;
    const Int step = std::holds_alternative<op::Repeat>(op) && before[k] > 0
                         ? std::max<Int>(extent / before[k], 1)
                         : 1;
    const Ints none(before.size(), 0);
    if (extent > before[k])
      steps.emplace_back(op::Slice{static_cast<Int>(k), start, start + before[k] * step, step});
    if (extent < before[k])
      steps.emplace_back(
          op::Pad{none, with_extent(none, k, before[k] - extent), PadMode::constant, draw.value()});
  }
  return steps;
}

void undone(Script& s, Draw& draw) {
  const Op& kind = layout_kind(draw);
  const Ints before = shape_for(draw, kind);
  Line line(s, draw, before);
  const Op first = line.some(kind);
  line.must(first);
  for (const Op& back : way_back(draw, first, before, line.dims())) {
    if (draw.one_in(2) || !line.then(nearly(draw, back))) line.then(back);
  }
}

void between_permutes(Script& s, Draw& draw) {
  const Op& kind = draw.one_in(6) && s.has<op::Pointwise>() ? blank_ops()[op_index<op::Pointwise>]
                                                            : layout_kind(draw);
  Line line(s, draw, shape_for(draw, kind));
  const Ints axes = draw.permutation(line.dims().size());
  line.must(op::Permute{axes});
  // The other inputs are permuted alike, or nearly, so that all the permutes can be moved at once.
  const Supply alike = [&](const Ints& dims) {
    const Ints own =
        dims.size() == axes.size() && !draw.one_in(5) ? axes : draw.permutation(dims.size());
    return s.apply(dense(s, draw, permuted(dims, inverse(own))), op::Permute{own});
  };
  line.must(with_inputs(s, draw, valid(draw, kind, line.dims()), line.dims(), alike));
  if (draw.one_in(4)) return;
  if (draw.one_in(3) || !line.then(op::Permute{inverse(axes)}))
    line.then(op::Permute{draw.permutation(line.dims().size())});
}

void between_reshapes(Script& s, Draw& draw) {
  const OpSet growing = ops<op::BroadcastTo, op::Tile, op::Repeat>() & draw.scope().operations;
  // A reshape of cells that repeat can often be merged away, and so tempts a rule that always does.
  const Op& kind = growing.any() && draw.one_in(2) ? some_kind(draw, growing) : layout_kind(draw);
  const Ints dims = shape_for(draw, kind);
  Line line(s, draw, draw.one_in(2) ? dims : draw.equal_count(dims));
  if (line.dims() != dims) line.must(op::Reshape{dims});
  const Op middle = line.some(kind);
  line.must(middle);
  follow_with(line, draw, op::Reshape{}, middle);
}

void rejoined(Script& s, Draw& draw) {
  const Named whole = operand(s, draw, draw.shape({.min_rank = 1}));
  const std::size_t k = draw.axis(whole.dims);
  const Int axis = draw.spelled(static_cast<Int>(k), std::ssize(whole.dims));
  const Ints sizes = draw.partition(whole.dims[k]);
  const bool splits = s.has<op::Split>() && !draw.one_in(3);
  std::vector<Named> pieces;
  for (Int start = 0; pieces.size() < std::min<std::size_t>(sizes.size(), 12);
       start += pieces.back().dims[k]) {
    Line line(s, draw, whole);
    line.must(splits ? Op(op::Split{axis, sizes, static_cast<Piece>(pieces.size())})
                     : op::Slice{axis, start, start + sizes[pieces.size()]});
    pieces.push_back(line.now());
  }
  // In order, or with two exchanged, one left out, one twice, or a stranger among them.
  const std::size_t one = draw.index(pieces.size());
  const std::size_t other = draw.index(pieces.size());
  const std::size_t way = draw.index(7);
  if (way <= 1) std::swap(pieces[one], pieces[other]);
  if (way == 2 && pieces.size() > 1)
    pieces.erase(pieces.begin() + static_cast<std::ptrdiff_t>(one));
  if (way == 3) pieces[one] = pieces[other];
  if (way == 4) pieces[one] = dense(s, draw, pieces[one].dims);

  Slots rest;
  for (std::size_t piece = 1; piece < pieces.size(); ++piece) rest.push_back(pieces[piece].slot);
  Line line(s, draw, pieces.front());
  const auto elsewhere = static_cast<Int>(draw.axis(whole.dims));
  if (!draw.one_in(5) ||
      !line.then(draw.one_in(2) ? Op(op::Stack{rest, axis}) : op::Concat{rest, elsewhere}))
    line.must(op::Concat{rest, axis});
}

/// Each gives `dims` back as they were, or looks as if it would.
std::vector<Op> no_ops(Draw& draw, const Ints& dims) {
  const Ints none(dims.size(), 0);
  std::vector<Op> all{op::Reshape{dims},
                      op::Reshape{permuted(dims, draw.permutation(dims.size()))},
                      op::BroadcastTo{dims},
                      op::Permute{identity(dims.size())},
                      op::Permute{draw.permutation(dims.size())},
                      op::Pad{none, none, draw.pad_mode(), draw.value()},
                      op::Tile{Ints(dims.size(), 1)}};
  if (dims.empty()) return all;
  const std::size_t k = draw.axis(dims);
  const Int axis = draw.spelled(static_cast<Int>(k), std::ssize(dims));
  const Int extent = dims[k];
  all.insert(all.end(), {op::Slice{axis, 0, extent}, op::Slice{axis, {}, {}, draw.pick({1, -1, 2})},
                         op::Narrow{axis, 0, extent}, op::Flip{axis}, op::Split{axis, {extent}},
                         op::Concat{{}, axis}, op::Repeat{axis, {1}},
                         op::Roll{axis, draw.pick({0, extent, -extent})}});
  if (extent > draw.room()) return all;
  all.insert(all.end(), {op::IndexSelect{axis, identity(extent)},
                         op::IndexSelect{axis, draw.indices(extent, extent, Use::read)},
                         op::Repeat{axis, Ints(extent, 1)}});
  return all;
}

void near_no_op(Script& s, Draw& draw) {
  const Op& kind = layout_kind(draw);
  Line line(s, draw, shape_for(draw, kind));
  if (draw.one_in(2)) line.must(line.some(kind));
  for (Int steps = draw.between(1, 3); steps > 0; --steps) {
    const Op plain = draw.pick_from(no_ops(draw, line.dims()));
    if (draw.one_in(3) || !line.then(nearly(draw, plain))) line.then(plain);
  }
  if (draw.one_in(2)) line.must(line.some(layout_kind(draw)));
}

/// Two calls on one tensor that a careless key would take for one, with both results in use.
void twins(Script& s, Draw& draw) {
  const Op& kind = layout_kind(draw);
  Line first(s, draw, shape_for(draw, kind));
  Line second = draw.one_in(5) ? Line(s, draw, first.dims()) : first;
  Op request = first.some(kind);
  first.must(request);
  if (draw.one_in(3)) {
    for_each_field_of_type<F32>(request, [&](const Field&, F32& value) {
      value = draw.one_in(2) ? draw.value() : F32::from_bits(value.bits() ^ 0x8000'0000);
    });
    for_each_field_of_type<PadMode>(request, [&](const Field&, PadMode& mode) {
      mode = draw.one_in(2) ? mode : PadMode::edge;
    });
    if (auto* split = std::get_if<op::Split>(&request))
      split->piece = static_cast<Piece>(draw.index(split->sizes.size()));
  } else if (Op near = nearly(draw, request); s.is_valid(second.now(), near)) {
    request = draw.one_in(3) ? second.some(kind) : std::move(near);
  }
  second.must(request);
  if (first.dims() != second.dims() || first.dims().empty()) {
    first.then(op::Reshape{{cell_count(first.dims())}});
    second.then(op::Reshape{{cell_count(second.dims())}});
  }
  first.then(op::Concat{{second.now().slot}, 0});
}

/// Tensors of one value, which a compiler holds as that value and a shape.
void uniform(Script& s, Draw& draw) {
  const F32 value = draw.constant();
  const Supply alike = [&](const Ints& dims) {
    return draw.one_in(4) ? dense(s, draw, dims)
                          : s.filled(dims, draw.one_in(2) ? value : draw.constant());
  };
  Line line(s, draw, alike(shape_for(draw, op::Pad{})));
  for (Int steps = draw.between(1, 3); steps > 0; --steps) {
    const OpSet mixing =
        ops<op::Pad, op::Concat, op::Where, op::Scatter>() & draw.scope().operations;
    const Op& kind = mixing.any() && draw.one_in(2) ? some_kind(draw, mixing) : layout_kind(draw);
    line.must(with_inputs(s, draw, valid(draw, kind, line.dims()), line.dims(), alike));
  }
}

}  // namespace

Family family() {
  Family laws{
      {"rewrite.twice", "Two like operations in a row each have their effect.", twice},
      {"rewrite.pair", "An operation sees the result of any other, along the same axis too.", pair},
      {"rewrite.after_views", "A step and a kernel see the cells at the end of any chain of views.",
       after_views, some_view()},
      {"rewrite.undone", "An operation is undone by its inverse, and not by a near one.", undone},
      {"rewrite.between_permutes",
       "An operation between two permutes works on the axes as they then are.", between_permutes,
       ops<op::Permute>()},
      {"rewrite.between_reshapes",
       "An operation between two reshapes works on the axes as they then are.", between_reshapes,
       ops<op::Reshape>()},
      {"rewrite.rejoined", "Pieces are joined again in the order given.", rejoined,
       ops<op::Concat>()},
      {"rewrite.near_no_op", "A request that nearly changes nothing has its effect.", near_no_op},
      {"rewrite.twins", "Two calls that differ in one argument each give their own result.", twins},
      {"rewrite.uniform", "A tensor of one value is moved and joined as any other.", uniform},
  };
  for (Clause& law : laws) {
    law.sizes = SizeMix::light;
    law.is_for_compilers = true;
  }
  return laws;
}

}  // namespace tensorlaws::detail::rewrite_laws
