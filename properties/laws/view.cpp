#include "properties/families.hpp"

namespace tensorlaws::detail::view_laws {
namespace {

Named view_of(Script& s, Draw& draw, const Ints& dims, Use use) {
  const ViewChain chain = draw.view_chain(dims, use);
  if (chain.ops.empty()) throw OutsideScope{"the adapter has no operation that makes a view"};
  return follow(s, draw, chain);
}

void dense_copy(Script& s, Draw& draw) {
  const Op& kind = some_kind(draw, of_role(Role::layout));
  const Ints dims =
      draw.shape({.unit_axis = std::holds_alternative<op::Squeeze>(kind) || draw.one_in(4)});
  const Op request = with_inputs(s, draw, valid(draw, kind, dims), dims);
  const Named view = view_of(s, draw, dims, Use::read);
  const Named on_view = s.apply(view, request);
  if (s.has<op::Clone>()) s.claim_equal(on_view, s.apply(s.apply(view, op::Clone{}), request));
}

void write(Script& s, Draw& draw) {
  const ViewChain chain = draw.view_chain(draw.shape({.occupied = true}), Use::write);
  const std::vector<Named> relatives = lineage(s, draw, chain);
  // A sibling, a copy or a broadcast shows the write exactly where it shares the cell.
  const Named relative = draw.pick_from(relatives);
  if (const auto request = draw.request(some_kind(draw, of_role(Role::layout)), relative.dims)) {
    s.offer(relative, with_inputs(s, draw, *request, relative.dims));
  }
  for (Int writes = draw.between(1, 3); writes > 0; --writes) {
    const Named through = draw.one_in(2) ? relatives.back() : draw.pick_from(relatives);
    s.perform(through,
              draw.request(some_kind(draw, ops<op::Write, op::WriteFlat>()), through.dims).value());
  }
}

void copy(Script& s, Draw& draw) {
  const Op kind = s.has<op::Pointwise>() && draw.one_in(2) ? Op(op::Pointwise{}) : op::Clone{};
  for (Int views = draw.repeats(5); views > 0; --views) {
    Named view = view_of(s, draw, draw.shape({.occupied = true}), Use::read);
    if (draw.one_in(2))
      view = s.offer(view, valid<op::BroadcastTo>(draw, view.dims)).made.value_or(view);
    const Named copy = s.apply(view, kind);
    if (const auto write = draw.request(op::Write{}, copy.dims)) s.offer(copy, *write);
  }
}

ViewChain source_for(Script& s, Draw& draw, const ViewChain& target, const Ints& dims) {
  switch (draw.index(9)) {
    case 0:
    case 1:  // Equal strides, or nearly, tempt one copy of the whole span.
      return target;
    case 2:
      return draw.sibling(target);
    case 3:  // A broadcast source, down to a scalar, is how libraries fill.
      if (s.has<op::BroadcastTo>()) return {draw.squashed(dims), {op::BroadcastTo{dims}}};
      [[fallthrough]];
    case 4:
    case 5:
      return draw.view_chain(dims, Use::read);
    default:
      return {dims};
  }
}

void assign_between_views(Script& s, Draw& draw, const Ints& dims) {
  const ViewChain target = draw.one_in(4) ? ViewChain{dims} : draw.view_chain(dims, Use::write);
  const Named to = follow(s, draw, target);
  if (draw.repeats(2) > 1) {
    s.assign(to, dense(s, draw, dims));
    s.inspect(to);
  }
  const Named from = follow(s, draw, source_for(s, draw, target, dims));
  s.assign(to, from);
  // An assign copies: it does not make the two share.
  const auto later = draw.request(draw.one_in(2) ? Op(op::Write{}) : op::WriteFlat{}, dims);
  if (later && draw.one_in(2)) {
    s.offer(draw.one_in(3) ? to : from, *later);
  } else {
    s.claim_equal(to, from);
  }
}

void assign(Script& s, Draw& draw) { assign_between_views(s, draw, draw.shape()); }

void strides(Script& s, Draw& draw) {
  const Ints dims = !draw.tiny()     ? draw.conversion().dims
                    : draw.one_in(3) ? draw.image()
                                     : draw.shape({.min_rank = 2, .occupied = true});
  assign_between_views(s, draw, dims);
  // Equal strides but for a sign, or equal shapes but for an offset, tempt a copy in storage order.
  if (!draw.tiny()) return;
  const ViewChain target = draw.view_chain(dims, Use::write);
  const Named to = follow(s, draw, target);
  s.offer(to, op::Assign{follow(s, draw, draw.sibling(target)).slot});
}

void fill(Script& s, Draw& draw) {
  const Ints dims = draw.tiny() && draw.one_in(2) ? draw.image() : draw.shape({.occupied = true});
  const Named target = view_of(s, draw, dims, Use::write);
  const Ints few = draw.one_in(2) ? Ints(draw.profile().min_rank, 1) : draw.squashed(dims);
  s.assign(target, s.apply(dense(s, draw, few), op::BroadcastTo{dims}));
}

void long_axis(Script& s, Draw& draw) {
  const Ints dims = draw.long_shape();
  if (s.has<op::Assign>() && draw.one_in(2)) return assign_between_views(s, draw, dims);
  put_to_use(s, draw, follow(s, draw, draw.view_chain(dims, Use::read)));
}

void distant(Script& s, Draw& draw) {
  const bool matrix =
      draw.profile().min_rank <= 2 && draw.profile().max_rank >= 2 && !draw.one_in(3);
  const Ints dims =
      matrix ? Ints{draw.between(2, 3), draw.between(1, 4)} : draw.tiny_shape({.min_rank = 1});
  if (s.has<op::Assign>() && draw.one_in(4)) return assign_between_views(s, draw, dims);
  // The parent is what costs, so one view serves as the source of a copy and then as a target.
  const Named view =
      follow(s, draw, draw.view_chain(dims, draw.one_in(4) ? Use::read : Use::write));
  put_to_use(s, draw, view);
  if (s.has<op::Assign>()) s.offer(view, op::Assign{dense(s, draw, dims).slot});
}

void images(Script& s, Draw& draw) {
  const Ints dims = draw.image();
  const Named image = draw.one_in(2) ? dense(s, draw, dims) : operand(s, draw, dims);
  for (int edits = 0; edits < 6; ++edits) {
    const Op& kind = some_kind(draw, ops<op::Flip, op::Narrow, op::Slice, op::Select>());
    const auto request = draw.request(kind, dims);
    const auto edited = request ? s.offer(image, *request).made : std::nullopt;
    if (edited) put_to_use(s, draw, *edited);
  }
}

/// The orders of axes that libraries keep kernels for: channels last, heads, and columns first.
void memory_format(Script& s, Draw& draw) {
  const Int rank = std::min(draw.pick({2, 3, 4, 4, 4, 5}), draw.profile().max_rank);
  Ints dims = draw.shape({.min_rank = rank, .occupied = true});
  dims.resize(std::max(rank, draw.profile().min_rank));
  Ints stored = identity(dims.size());
  if (dims.size() > 2 && !draw.one_in(4)) {
    std::rotate(stored.begin() + 1, stored.begin() + 2,
                draw.one_in(4) ? stored.begin() + 3 : stored.end());
  } else if (dims.size() > 1) {
    std::swap(stored.end()[-1], stored.end()[-2]);
  }
  const auto in_format = [&](const Ints& shape) {
    return s.apply(dense(s, draw, permuted(shape, stored)), op::Permute{inverse(stored)});
  };
  const Supply mostly_in_format = [&](const Ints& shape) {
    return shape.size() == dims.size() && !draw.one_in(3) ? in_format(shape)
                                                          : dense(s, draw, shape);
  };
  const Named input = in_format(dims);
  const Op& kind = some_kind(draw, move_operations());
  for (Int requests = draw.tiny() ? 5 : draw.repeats(3); requests > 0; --requests) {
    if (const auto request = draw.request(kind, dims))
      s.offer(input, with_inputs(s, draw, *request, dims, mostly_in_format));
  }
}

void overlap(Script& s, Draw& draw) {
  if (!draw.profile().overlapping_assign)
    throw OutsideScope{"the profile has no overlapping assign"};
  const Named parent = operand(s, draw, draw.shape({.min_rank = 1, .occupied = true}), Use::write);
  const Int axis = draw.between(0, std::ssize(parent.dims) - 1);
  const Int extent = parent.dims[axis];
  const Int length = draw.between(std::max<Int>(extent / 2, 1), extent);
  const auto window = [&] {
    const Int start = draw.between(0, extent - length);
    return length == extent ? parent : s.apply(parent, op::Slice{axis, start, start + length});
  };
  const Named target = window();
  Named source = window();
  if (draw.one_in(3)) source = s.offer(source, op::Flip{axis}).made.value_or(source);
  const Ints axes = draw.permutation(source.dims.size());
  if (permuted(source.dims, axes) == source.dims)
    source = s.offer(source, op::Permute{axes}).made.value_or(source);
  s.assign(target, source);
}

void mismatch(Script& s, Draw& draw) {
  const Int rank = draw.tiny() ? draw.between(1, draw.profile().max_rank) : 1;
  const Named target = operand(s, draw, draw.shape({.min_rank = rank}), Use::write);
  bool any = false;
  for (std::size_t axis = 0; axis < target.dims.size(); ++axis) {
    Ints dims = target.dims;
    std::swap(dims[axis], dims[(axis + 1) % dims.size()]);
    if (dims == target.dims || draw.one_in(2)) dims = draw.off_by_one(target.dims, axis);
    if (const auto source = s.offer({}, op::FromValues{dims, draw.values(dims)}).made)
      any |= s.offer(target, op::Assign{source->slot}).refused;
  }
  if (!any) throw OutsideScope{"the profile has no invalid requests"};
}

void refusals(Script& s, Draw& draw) {
  const Named view = view_of(s, draw, draw.shape(), Use::write);
  const bool assigns = s.has<op::Assign>() && draw.one_in(2);
  for (Int requests = draw.repeats(3); requests > 0; --requests) {
    send_invalid(s, draw, view, assigns ? ops<op::Assign>() : ~of_role(Role::source));
  }
}

}  // namespace

Family family() {
  return {
      {"view.dense_copy", "Every operation gives the same on a view as on its dense copy.",
       dense_copy, some_view()},
      {"view.write", "A write through a view shows in exactly the tensors that share that cell.",
       write, ops<op::Write>()},
      {"view.copy", "The copy of any view has a cell of its own at every coordinate.", copy,
       ops<op::Clone, op::Write>(), SizeMix::light},
      {"view.long_axis", "Views, copies and assigns hold along an axis too long for 8 or 16 bits.",
       long_axis, some_view(), SizeMix::heaviest},
      {"view.distant",
       "Copies and assigns hold for a few cells that lie far apart, or far into their parent.",
       distant, some_view(), SizeMix::distant},
      {"view.images", "Mirrors, crops and channel picks of an image have the right cells.", images,
       some_view(), SizeMix::light},
      {"view.memory_format",
       "Picks, joins and pads hold when their inputs, or most of them, lie channels last.",
       memory_format, ops<op::Permute>()},
      {"view.assign",
       "An assign gives the target the source's cells, and leaves the rest of its parent.", assign,
       ops<op::Assign>(), SizeMix::heavy},
      {"view.strides", "An assign holds between any two arrangements of a few axes.", strides,
       ops<op::Assign>()},
      {"view.fill",
       "An assign from a broadcast cell or row fills the target, and nothing beside it.", fill,
       ops<op::Assign, op::BroadcastTo>(), SizeMix::light},
      {"view.mismatch",
       "An assign is refused if any one extent differs, or any two neighbours are exchanged.",
       mismatch, ops<op::Assign>(), SizeMix::light},
      {"view.overlap", "An assign reads all of its source before it writes.", overlap,
       ops<op::Assign, op::Slice>()},
      {"view.refusals", "A request refused on a view leaves the whole parent as it was.", refusals,
       refusing<>(), SizeMix::light},
  };
}

}  // namespace tensorlaws::detail::view_laws
