#include "properties/clause.hpp"

#include <algorithm>
#include <map>

namespace tensorlaws::detail {

namespace {

bool has_views(const Draw& draw) {
  // A compiler may keep a view to itself, whatever its results share.
  return any_view(draw.scope().operations,
                  draw.scope().compiles ? Aliasing() : draw.profile().aliasing);
}

Op filled_in(Request request, const Supply& supply) {
  std::size_t next = 0;
  for_each_other_input(request.op,
                       [&](Slot& slot) { slot = supply(request.others.at(next++)).slot; });
  return std::move(request.op);
}

}  // namespace

Needs some_view() {
  Needs needs;
  needs.views = true;
  return needs;
}

Needs some_destination() {
  Needs needs;
  needs.destinations = true;
  return needs;
}

OpSet destination_kinds(const Scope& scope) {
  OpSet kinds = scope.destinations & scope.operations;
  for (const Op& op : blank_ops())
    kinds[op.index()] = kinds[op.index()] && can_take_a_destination(op);
  return kinds;
}

Named dense(Script& s, Draw& draw, const Ints& dims) {
  // Only `filled` leaves a padding, and only `observe` sees one.
  if (s.has<op::Filled>() && draw.one_in(s.has<op::Observe>() ? 16 : 40))
    return s.filled(dims, draw.value());
  return s.from_values(dims, draw.values(dims));
}

std::vector<Named> lineage(Script& s, Draw& draw, const ViewChain& chain) {
  std::vector<Named> tensors{dense(s, draw, chain.parent)};
  for (const Op& op : chain.ops) tensors.push_back(s.apply(tensors.back(), op));
  return tensors;
}

Named follow(Script& s, Draw& draw, const ViewChain& chain) {
  return lineage(s, draw, chain).back();
}

Named operand(Script& s, Draw& draw, const Ints& dims, Use use) {
  if (!has_views(draw) || draw.one_in(2)) return dense(s, draw, dims);
  return follow(s, draw, draw.view_chain(dims, use));
}

Named part_of(Script& s, Draw& draw, const Named& whole, const Ints& dims) {
  const auto window = [&](const Named& of, Int axis, Int length) {
    if (length == of.dims[axis]) return of;
    const Int start = draw.position(of.dims[axis] - length + 1);
    return s.apply(of, op::Slice{axis, start, start + length});
  };
  Named part = whole;
  if (dims.size() == whole.dims.size() && std::ranges::equal(dims, whole.dims, std::less_equal())) {
    for (Int k = 0; k < std::ssize(dims); ++k) part = window(part, k, dims[k]);
  } else if (cell_count(dims) <= cell_count(whole.dims)) {
    part = window(s.apply(whole, op::Reshape{{cell_count(whole.dims)}}), 0, cell_count(dims));
    part = s.apply(part, op::Reshape{dims});
  } else {
    throw OutsideScope{"no part of a tensor has the shape that this law needs"};
  }
  if (dims.empty() || !draw.one_in(3)) return part;
  return s.offer(part, op::Flip{static_cast<Int>(draw.axis(dims))}).made.value_or(part);
}

void put_to_use(Script& s, Draw& draw, const Named& result) {
  const Ints& dims = result.dims;
  for (int reads = draw.tiny() ? 1 : 6; reads > 0 && cell_count(dims) > 0; --reads) {
    const Op kind = draw.one_in(2) ? Op(op::Read{}) : op::ReadFlat{};
    s.offer(result, draw.request(kind, dims).value());
  }
  // The largest index is the first to overflow, or to be divided wrongly.
  if (!draw.tiny() && cell_count(dims) > 0) s.offer(result, op::ReadFlat{cell_count(dims) - 1});
  if (!has_views(draw) || (draw.tiny() && draw.one_in(2))) return;
  const std::size_t way = draw.index(12);
  if (way == 0 && s.has<op::Assign>()) {
    s.offer(dense(s, draw, dims), op::Assign{result.slot});
  } else if (way < 4 || !s.has<op::Clone>()) {
    s.offer(result, op::Reshape{draw.equal_count(dims)});
  } else {
    s.offer(result, op::Clone{});
  }
}

Inputs::Inputs(Script& s, Draw& draw) : s_(s), draw_(draw), repeats_(draw.one_in(5)) {
  if (has_views(draw) && draw.one_in(4)) layout_.emplace(draw);
  dense_ = draw.one_in(4);
  related_ = has_views(draw) && s.has<op::Slice>() && draw.one_in(4);
}

std::optional<Named> Inputs::relative(const Ints& dims) {
  if (dims.empty() || cell_count(dims) == 0) return std::nullopt;
  if (!parent_) {
    const std::size_t k = draw_.axis(dims);
    const Int wanted = draw_.one_in(3) ? dims[k] : 3 * dims[k] + draw_.between(0, 6);
    const Int extent = std::max(dims[k], std::min(wanted, draw_.longest(dims, k)));
    parent_ = dense(s_, draw_, with_extent(dims, k, extent));
    borders_.assign(dims.size(), {0});
  }
  if (!std::ranges::equal(dims, parent_->dims, std::less_equal())) return std::nullopt;
  Named window = *parent_;
  for (Int k = 0; k < std::ssize(dims); ++k) {
    const Int extent = parent_->dims[k];
    if (dims[k] == extent) continue;
    const Int step = 2 * (dims[k] - 1) < extent && draw_.one_in(3) ? 2 : 1;
    const Int span = (dims[k] - 1) * step + 1;
    const Int start = std::min(
        extent - span, draw_.one_in(4) ? draw_.position(extent) : draw_.pick_from(borders_[k]));
    borders_[k].push_back(start + dims[k] * step);
    window = s_.apply(window, op::Slice{k, start, start + span, step});
  }
  if (!draw_.one_in(4)) return window;
  const Ints axes = draw_.permutation(dims.size());
  const Op turn = permuted(dims, axes) == dims && dims.size() > 1
                      ? Op(op::Permute{axes})
                      : op::Flip{static_cast<Int>(draw_.axis(dims))};
  return s_.offer(window, turn).made.value_or(window);
}

Named Inputs::operator()(const Ints& dims) {
  // A few tensors in a random order show a wrong order as well as hundreds do.
  const bool reuse = made_.size() > 8 ? !draw_.one_in(16) : repeats_ && draw_.one_in(2);
  if (reuse) {
    std::vector<Named> fitting = made_;
    std::erase_if(fitting, [&](const Named& other) { return other.dims != dims; });
    if (fitting.size() > (made_.size() > 8 ? 2U : 0U)) return draw_.pick_from(fitting);
  }
  // One cell for all is how libraries pass a number.
  if (!made_.empty() && has_views(draw_) && s_.has<op::BroadcastTo>() && draw_.one_in(12)) {
    const Named cell = s_.filled(Ints(draw_.profile().min_rank, 1), draw_.constant());
    if (const auto all = s_.offer(cell, op::BroadcastTo{dims}).made)
      return made_.emplace_back(*all);
  }
  if (const auto window = related_ ? relative(dims) : std::nullopt)
    return made_.emplace_back(*window);
  // The same rolls of the dice give the same views, suited to each shape.
  if (layout_ && (made_.empty() || !draw_.one_in(6)))
    return made_.emplace_back(follow(s_, draw_, Draw(*layout_).view_chain(dims, Use::read)));
  return made_.emplace_back(dense_ ? dense(s_, draw_, dims) : operand(s_, draw_, dims));
}

Op with_inputs(Script& s, Draw& draw, Op op, const Ints& dims, const Supply& supply) {
  std::vector<Ints> others = draw.other_inputs(op, dims);
  if (others.empty()) return op;
  return filled_in({std::move(op), std::move(others)}, supply ? supply : Inputs(s, draw));
}

Op with_any_destination(Script& s, Draw& draw, const Named& input, Op op) {
  if (!draw.scope().destinations[op.index()] || !can_take_a_destination(op) || !draw.one_in(6))
    return op;
  if (const auto dims = s.dims_after(input, op); dims && s.can_make(*dims))
    op.into = operand(s, draw, *dims, Use::write).slot;
  return op;
}

std::function<void(Script&, Draw&)> cells_of(const Op& blank, ShapeNeeds needs) {
  return [=](Script& s, Draw& draw) {
    Inputs inputs(s, draw);
    const Named input = inputs(draw.move_shape(needs));
    const auto request = [&] {
      Op op = with_inputs(s, draw, valid(draw, blank, input.dims), input.dims, std::ref(inputs));
      return with_any_destination(s, draw, input, std::move(op));
    };
    std::vector<Named> results{s.apply(input, request())};
    for (Int more = draw.repeats(4); more > 1; --more) {
      if (const auto made = s.offer(input, request()).made) results.push_back(*made);
    }
    if (draw.one_in(3)) return put_to_use(s, draw, results.front());
    // A request with a pattern tempts a library to give a view, or to copy an input later.
    if (draw.one_in(3)) results = {draw.pick_from(inputs.made())};
    for (const Named& written : results) {
      if (const auto write = draw.request(op::Write{}, written.dims)) s.offer(written, *write);
    }
  };
}

Op valid(Draw& draw, const Op& blank, const Ints& dims) {
  std::optional<Op> request = draw.request(blank, dims);
  if (!request) throw OutsideScope{"the profile has no valid request of this kind"};
  return std::move(*request);
}

Op nearly(Draw& draw, Op op) {
  std::vector<Int*> integers;
  for_each_integer(op, [&](const Field&, Int& integer) {
    if (integer > -draw.room() && integer < draw.room()) integers.push_back(&integer);
  });
  if (integers.empty()) return op;
  if (auto* slice = std::get_if<op::Slice>(&op); slice && integers.size() == 4 && draw.one_in(2)) {
    const Int shift = draw.pick({-2, -1, 1, 2});
    return op::Slice{slice->axis, slice->start.value() + shift, slice->stop.value() + shift,
                     slice->step};
  }
  Int& one = *draw.pick_from(integers);
  if (draw.one_in(2)) {
    std::swap(one, *draw.pick_from(integers));
  } else {
    one += draw.pick({-1, 1});
  }
  return op;
}

const Op& some_kind(Draw& draw, OpSet kinds) {
  const OpSet usable = kinds & draw.scope().operations;
  if (usable.none())
    throw OutsideScope{"the adapter has none of the operations that this law uses"};
  // Among the usable alone, so that a new operation changes no case of a subject that lacks it.
  std::size_t place = draw.index(usable.count());
  return *std::ranges::find_if(blank_ops(),
                               [&](const Op& op) { return usable[op.index()] && place-- == 0; });
}

OpSet of_role(Role role) {
  OpSet kinds;
  for (const Op& op : blank_ops()) kinds[op.index()] = role_of(op) == role;
  return kinds;
}

bool send_near_miss(Script& s, Draw& draw, const Named& tensor, OpSet kinds) {
  Request request = draw.near_miss(some_kind(draw, kinds), tensor.dims);
  std::vector<Ints> inputs = request.others;
  if (!std::ranges::all_of(inputs, [&](const Ints& dims) { return s.can_make(dims); }))
    return false;
  // One that is still valid may have become huge.
  inputs.insert(inputs.begin(), tensor.dims);
  const auto dims = dims_after(request.op, inputs, draw.profile().limits);
  if (dims && cell_count(*dims) > draw.room()) return false;
  std::map<Ints, Named> by_shape;
  const Supply supply = [&](const Ints& shape) {
    if (!by_shape.contains(shape)) by_shape.emplace(shape, dense(s, draw, shape));
    return by_shape.at(shape);
  };
  return s.offer(tensor, filled_in(std::move(request), supply)).refused;
}

void send_invalid(Script& s, Draw& draw, const Named& tensor, OpSet kinds) {
  for (int tries = 0; tries < 4; ++tries) {
    if (send_near_miss(s, draw, tensor, kinds)) return;
  }
  throw OutsideScope{"the profile has no invalid request of this kind"};
}

std::function<void(Script&, Draw&)> refusals_of(OpSet kinds) {
  const Use use = (kinds & of_role(Role::change)).any() ? Use::write : Use::read;
  return [=](Script& s, Draw& draw) {
    const Named tensor = operand(s, draw, draw.shape(), use);
    send_invalid(s, draw, tensor, kinds);
    for (Int more = draw.repeats(6); more > 1; --more) send_near_miss(s, draw, tensor, kinds);
  };
}

}  // namespace tensorlaws::detail
