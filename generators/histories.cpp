#include <algorithm>
#include <array>

#include <tensorlaws/reference/steps.hpp>

#include "generators/draw.hpp"

// A history is built backwards, so that the operand has the shape a law asked for. Each function
// here turns `dims` into a parent's, and gives the operations that lead back from it.
namespace tensorlaws::detail {
namespace {

using Ops = std::vector<Op>;

/// A few cells of margin. An odd count leaves a dense view misaligned.
Int margin(Draw& draw) { return draw.pick({0, 1, 1, 1, 2, 3, 5, 8}); }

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

Ops gappy(Draw& draw, Ints& dims) {
  if (cell_count(dims) == 0 || dims.empty()) return {};
  const Int axis = draw.one_in(3) ? std::ssize(dims) - 1 : draw.between(0, std::ssize(dims) - 1);
  const Int step = draw.pick({2, 2, 2, 3, 4});
  const Int lead = draw.pick({0, 0, 1, 2});
  dims[axis] = lead + (dims[axis] - 1) * step + 1 + draw.between(0, step - 1);
  if (!draw.profile().negative_steps || !draw.one_in(4)) return {op::Slice{axis, lead, {}, step}};
  return {op::Slice{axis, dims[axis] - 1 - lead, {}, -step}};
}

Ops reversed(Draw& draw, Ints& dims) {
  if (dims.empty()) return {};
  const Int axis = draw.between(0, std::ssize(dims) - 1);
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

/// `broadcast` comes last, so that a history for writing can leave it out.
constexpr std::array moves{transposed, transposed, transposed, windowed, windowed, windowed,
                           gappy,      gappy,      reversed,   reversed, selected, shifted,
                           reshaped,   unit_axis,  broadcast,  broadcast};

}  // namespace

History Draw::history(const Ints& dims, Use use) {
  History history{dims};
  if (nonzero_product(dims) > room_) return history;
  Int wanted = cells_ > 3'600 ? pick({1, 1, 1, 2}) : pick({1, 1, 1, 2, 2, 2, 3, 4});
  // At times one kind of move is made again and again, as in a slice of a slice of a slice.
  const std::size_t kinds = moves.size() - (use == Use::write ? 2 : 0);
  const std::size_t favourite = index(kinds);
  const int tries_of_favourite = one_in(4) ? 4 : 0;
  for (int tries = 0; tries < 12 && wanted > 0; ++tries) {
    Ints parent = history.parent;
    const Ops way = moves.at(tries < tries_of_favourite ? favourite : index(kinds))(*this, parent);
    const bool suits =
        !way.empty() && nonzero_product(parent) <= room_ &&
        std::ssize(parent) >= profile().min_rank && std::ssize(parent) <= profile().max_rank &&
        std::ranges::all_of(way, [&](const Op& op) { return scope_.operations[op.index()]; });
    if (!suits) continue;
    history.parent = parent;
    history.ops.insert(history.ops.begin(), way.begin(), way.end());
    --wanted;
  }
  return history;
}

}  // namespace tensorlaws::detail
