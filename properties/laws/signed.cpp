#include <algorithm>

#include "properties/families.hpp"

namespace tensorlaws::detail {
namespace {

/// `op` with each position that is in range counted from the end, or else from the front.
Op respelled(Op op, const Ints& dims, bool from_end) {
  const Int rank = std::ssize(dims);
  const Int axes = std::holds_alternative<op::Unsqueeze>(op) ? rank + 1 : std::max<Int>(rank, 1);
  // What an index counts: the cells, until an axis has been named.
  Int extent = cell_count(dims);
  std::size_t component = 0;
  for_each_integer(op, [&](std::string_view name, Int& position) {
    if (name == "step" || name == "length") return;
    const Int count = name == "at" ? dims[component++] : name.starts_with("ax") ? axes : extent;
    if (position < -count || position >= count) return;
    if (position < 0) position += count;
    if (name == "axis" && position < rank) extent = dims[position];
    if (from_end) position -= count;
  });
  return op;
}

OpSet with_positions() {
  return ops<op::Read, op::ReadFlat, op::Write, op::WriteFlat, op::Permute, op::Transpose,
             op::Slice, op::Narrow, op::Select, op::Squeeze, op::Unsqueeze, op::Flip>();
}

void positions(Script& s, Draw& draw) {
  if (!draw.profile().negative_positions)
    throw OutsideScope{"the profile has no negative positions"};
  const Op& kind = some_kind(draw, with_positions());
  const Ints dims = draw.shape({.unit_axis = std::holds_alternative<op::Squeeze>(kind)});
  const std::optional<Op> request = draw.request(kind, dims);
  if (!request) throw OutsideScope{"the profile has no valid request of this kind"};
  const Op negative = respelled(*request, dims, true);
  const Op wrapped = respelled(*request, dims, false);

  if (role_of(kind) == Role::change) {
    const Values values = draw.values(dims);
    const Named one = s.from_values(dims, values);
    const Named other = s.from_values(dims, values);
    s.perform(one, negative);
    s.perform(other, wrapped);
    return s.claim_equal(one, other);
  }
  const Named input = operand(s, draw, dims);
  if (role_of(kind) == Role::look) {
    const Reading one = s.perform(input, negative);
    return s.claim_same(one, s.perform(input, wrapped));
  }
  const Named one = s.apply(input, negative);
  s.claim_equal(one, s.apply(input, wrapped));
}

}  // namespace

Family signed_laws() {
  return {
      {"signed.positions", "A negative position equals its wrapped one, in every operation.",
       positions},
      {"signed.refusals",
       "A position is wrapped once, and never narrowed.",
       refusals_of(with_positions()),
       {},
       Heft::light},
  };
}

}  // namespace tensorlaws::detail
