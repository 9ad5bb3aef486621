#include <algorithm>
#include <array>

#include <tensorlaws/reference/steps.hpp>

#include "generators/draw/draw.hpp"

// A chain is built backwards, so that the operand has the shape a law asked for. Each function
// here turns `dims` into a parent's, and gives the operations that lead back from it.
namespace tensorlaws::detail {
namespace {

using Ops = std::vector<Op>;

/// A few cells of margin. An odd count leaves a dense view misaligned.
Int margin(Draw& draw) { return draw.pick({0, 1, 1, 1, 2, 3, 5, 8}); }

/// An axis. The stride of the last decides which loop a kernel takes.
Int often_last(Draw& draw, const Ints& dims) {
  return draw.one_in(3) ? std::ssize(dims) - 1 : draw.between(0, std::ssize(dims) - 1);
}

/// The cells `[lead, lead + length)` of an axis of `extent`.
Op window(Draw& draw, Int axis, Int lead, Int length, Int extent) {
  const OpSet& known = draw.scope().operations;
  const bool by_narrow =
      (known & ops<op::Narrow>()).any() && ((known & ops<op::Slice>()).none() || draw.one_in(3));
  if (by_narrow) return op::Narrow{axis, lead, length};
  if (lead + length == extent) return op::Slice{axis, lead};
  return op::Slice{axis, lead, draw.spelled(lead + length, extent)};
}

Ops transposed(Draw& draw, Ints& dims) {
  if (dims.size() < 2) return {};
  if (draw.one_in(3)) {
    const Int a = draw.between(0, std::ssize(dims) - 2);
    const Int b = draw.between(a + 1, std::ssize(dims) - 1);
    std::swap(dims[a], dims[b]);
    return {op::Transpose{{a, b}}};
  }
  const Ints axes = draw.permutation(dims.size());
  dims = permuted(dims, inverse(axes));
  return {op::Permute{axes}};
}

Ops windowed(Draw& draw, Ints& dims) {
  if (dims.empty()) return {};
  const Int axis = draw.between(0, std::ssize(dims) - 1);
  const Int length = dims[axis];
  const Int lead = margin(draw);
  dims[axis] += lead + draw.pick({lead == 0 ? 1 : 0, 0, 1, margin(draw)});
  return {window(draw, axis, lead, length, dims[axis])};
}

/// Rows that are padded to a whole number of vectors, as RGB is in RGBA.
Ops padded(Draw& draw, Ints& dims) {
  if (dims.empty()) return {};
  const Int length = dims.back();
  const Int vector = length < 4 ? 4 : draw.pick({4, 4, 8, 16});
  dims.back() += vector - length % vector;
  return {window(draw, std::ssize(dims) - 1, 0, length, dims.back())};
}

/// A few cells of a much larger parent, so that an offset or a stride is large while the view is
/// not.
Ops distant(Draw& draw, Ints& dims) {
  if (cell_count(dims) == 0 || dims.empty()) return {};
  const Int axis = draw.one_in(2) ? std::ssize(dims) - 1 : draw.between(0, std::ssize(dims) - 1);
  const Int length = dims[axis];
  const Int affordable = draw.room() / (cell_count(dims) / length) - length;
  const Int slack = std::min(affordable, std::max<Int>(draw.room() / 5, 1));
  dims[axis] += slack;
  if (length > 1 && slack > length * length && draw.one_in(4))
    return {op::Slice{axis, {}, {}, (dims[axis] - 1) / (length - 1)}};
  return {window(draw, axis, draw.pick({0, 0, slack, draw.between(0, slack)}), length, dims[axis])};
}

Ops gappy(Draw& draw, Ints& dims) {
  if (cell_count(dims) == 0 || dims.empty()) return {};
  const Int axis = often_last(draw, dims);
  const Int step = draw.pick({2, 2, 2, 3, 4});
  const Int lead = draw.pick({0, 0, 1, 2});
  dims[axis] = lead + (dims[axis] - 1) * step + 1 + draw.between(0, step - 1);
  if (!draw.profile().negative_steps || !draw.one_in(4)) return {op::Slice{axis, lead, {}, step}};
  return {op::Slice{axis, dims[axis] - 1 - lead, {}, -step}};
}

Ops reversed(Draw& draw, Ints& dims) {
  if (dims.empty()) return {};
  const Int axis = often_last(draw, dims);
  if (draw.profile().negative_steps && draw.one_in(2)) return {op::Slice{axis, {}, {}, -1}};
  return {op::Flip{axis}};
}

Ops selected(Draw& draw, Ints& dims) {
  const Int axis = draw.between(0, std::ssize(dims));
  const Int extent = draw.between(2, 3);
  dims.insert(dims.begin() + axis, extent);
  return {op::Select{axis, draw.between(0, extent - 1)}};
}

/// Dense, but some cells into its buffer.
Ops shifted(Draw& draw, Ints& dims) {
  const Int count = cell_count(dims);
  const Int lead = std::max<Int>(margin(draw), 1);
  const Ints target = std::exchange(dims, {lead + count + draw.between(0, 1)});
  return {window(draw, 0, lead, count, dims[0]), op::Reshape{target}};
}

Ops reshaped(Draw& draw, Ints& dims) {
  return {op::Reshape{std::exchange(dims, draw.equal_count(dims))}};
}

Ops unit_axis(Draw& draw, Ints& dims) {
  if (const auto unit = std::ranges::find(dims, 1); unit != dims.end() && !draw.one_in(4)) {
    const Int axis = unit - dims.begin();
    dims.erase(unit);
    return {op::Unsqueeze{axis}};
  }
  const Int axis = draw.between(0, std::ssize(dims));
  dims.insert(dims.begin() + axis, 1);
  return {op::Squeeze{axis}};
}

Ops broadcast(Draw& draw, Ints& dims) {
  return {op::BroadcastTo{std::exchange(dims, draw.squashed(dims))}};
}

/// `op` moved along by `shift`: its positions, or if it has none its axes.
Op nudged(Op op, Int shift) {
  if (auto* slice = std::get_if<op::Slice>(&op); slice && slice->start && !slice->stop)
    slice->stop = 0;
  Quantity moved = Quantity::axis;
  for_each_field(op, [&](const Field& field, const auto&) {
    if (quantity_of(field) == Quantity::position) moved = Quantity::position;
  });
  for_each_integer(op, [&](const Field& field, Int& integer) {
    if (quantity_of(field) == moved) integer += shift;
  });
  return op;
}

Ints integers_of(const Op& op) {
  Ints integers;
  for_each_integer(op, [&](const Field&, Int integer) { integers.push_back(integer); });
  return integers;
}

/// `broadcast` comes last, so that a chain for writing can leave it out.
constexpr std::array moves{transposed, transposed, transposed, transposed, windowed,
                           windowed,   windowed,   padded,     padded,     gappy,
                           gappy,      reversed,   reversed,   selected,   shifted,
                           reshaped,   unit_axis,  broadcast,  broadcast};

}  // namespace

ViewChain Draw::view_chain(const Ints& dims, Use use) {
  ViewChain chain{dims};
  if (nonzero_product(dims) > room_) return chain;
  Int wanted = cells_ > 3'600 ? pick({1, 1, 1, 2}) : pick({1, 1, 1, 2, 2, 2, 3, 4});
  // At times one kind of move is made again and again, as in a slice of a slice of a slice.
  const std::size_t kinds = moves.size() - (use == Use::write ? 2 : 0);
  const std::size_t favourite = index(kinds);
  const int tries_of_favourite = one_in(4) ? 4 : 0;
  for (int tries = 0; tries < 12 && wanted > 0; ++tries) {
    Ints parent = chain.parent;
    const bool has_room = tries == 0 && cell_count(dims) * 32 < cells_;
    const bool has_channels = tries == 0 && cell_count(dims) > 24 && dims.back() < 4 && one_in(4);
    const auto move =
        has_channels ? padded : moves.at(tries < tries_of_favourite ? favourite : index(kinds));
    const Ops way = (has_room ? distant : move)(*this, parent);
    const bool suits =
        !way.empty() && nonzero_product(parent) <= room_ &&
        std::ssize(parent) >= profile().min_rank && std::ssize(parent) <= profile().max_rank &&
        std::ranges::all_of(way, [&](const Op& op) { return scope_.operations[op.index()]; });
    if (!suits) continue;
    chain.parent = parent;
    chain.ops.insert(chain.ops.begin(), way.begin(), way.end());
    --wanted;
  }
  return chain;
}

ViewChain Draw::sibling(ViewChain chain) {
  Ints dims = chain.parent;
  bool changed = false;
  for (Op& op : chain.ops) {
    const Ints result = dims_after(op, dims, no_limits).value();
    for (int tries = 0; tries < 4 && !changed; ++tries) {
      const Op other = nudged(op, pick({-2, -1, 1, 2}));
      changed =
          integers_of(other) != integers_of(op) && dims_after(other, dims, no_limits) == result;
      if (changed) op = other;
    }
    dims = result;
  }
  if (changed) return chain;
  for (const Op& op : reversed(*this, dims)) {
    if (scope_.operations[op.index()]) chain.ops.push_back(op);
  }
  return chain;
}

}  // namespace tensorlaws::detail
