#include "properties/clause.hpp"

#include <algorithm>

namespace tensorlaws::detail {

namespace {

bool has_views(const Draw& draw) {
  static const Aliasing none = Aliasing::all(Alias::never);
  return draw.profile().aliasing != none;
}

}  // namespace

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

const Op& some_kind(Draw& draw, OpSet kinds) {
  const OpSet usable = kinds & draw.scope().operations;
  if (usable.none())
    throw OutsideScope{"the adapter has none of the operations that this law uses"};
  std::size_t index = draw.index(op_count);
  while (!usable[index]) index = draw.index(op_count);
  return blank_ops()[index];
}

OpSet of_role(Role role) {
  OpSet kinds;
  for (const Op& op : blank_ops()) kinds[op.index()] = role_of(op) == role;
  return kinds;
}

bool send_near_miss(Script& s, Draw& draw, const Named& tensor, OpSet kinds) {
  const Op& kind = some_kind(draw, kinds);
  if (std::holds_alternative<op::Assign>(kind)) {
    const Ints dims = draw.lookalike(tensor.dims);
    const auto source = s.offer({}, op::FromValues{dims, draw.values(dims)}).made;
    return source && s.offer(tensor, op::Assign{source->slot}).refused;
  }
  const Op request = draw.near_miss(kind, tensor.dims);
  // One that is still valid may have become huge.
  const auto dims = dims_after(request, tensor.dims, draw.profile().limits);
  if (dims && cell_count(*dims) > draw.room()) return false;
  return s.offer(tensor, request).refused;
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
