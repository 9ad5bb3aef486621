#include "properties/families.hpp"

namespace tensorlaws::detail::signed_laws {
namespace {

/// `op` with each position that is in range counted from the end, or else from the front.
Op respelled(Op op, const Ints& dims, const Profile& profile, bool from_end) {
  for_each_position(op, dims, [&](const Field& field, Int& position, Int count) {
    if (position < -count || position >= count) return;
    if (position < 0) position += count;
    if (from_end && (field.role != FieldRole::indices || profile.negative_indices))
      position -= count;
  });
  return op;
}

OpSet with_positions() {
  OpSet kinds;
  for (const Op& op : blank_ops()) {
    for_each_field(op, [&](const Field& field, const auto&) {
      if (is_wrapped(field)) kinds.set(op.index());
    });
  }
  return kinds;
}

void positions(Script& s, Draw& draw) {
  if (!draw.profile().negative_positions)
    throw OutsideScope{"the profile has no negative positions"};
  const Op& kind = some_kind(draw, with_positions());
  const Ints dims = draw.shape({.unit_axis = std::holds_alternative<op::Squeeze>(kind)});
  const Op request = with_inputs(s, draw, valid(draw, kind, dims), dims);
  const Op negative = respelled(request, dims, draw.profile(), true);
  const Op wrapped = respelled(request, dims, draw.profile(), false);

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

Family family() {
  return {
      {"signed.positions", "A negative position equals its wrapped one, in every operation.",
       positions},
      {"signed.refusals", "A position is wrapped once, and never narrowed.",
       refusals_of(with_positions()), refusing<>(), SizeMix::light},
  };
}

}  // namespace tensorlaws::detail::signed_laws
