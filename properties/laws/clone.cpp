#include "properties/families.hpp"

namespace tensorlaws::detail::clone_laws {
namespace {

void equal(Script& s, Draw& draw) {
  const Named original = operand(s, draw, draw.shape());
  const Named copy = s.apply(original, op::Clone{});
  if (s.has<op::Observe>()) {
    const auto past_the_end = static_cast<std::uint32_t>(cell_count(original.dims));
    const Reading padding = s.observe(original, past_the_end);
    s.claim_same(padding, s.observe(copy, past_the_end));
  }
  s.claim_equal(original, copy);
}

void independent(Script& s, Draw& draw) {
  Named written = operand(s, draw, draw.shape({.occupied = true}), Use::write);
  Named other = s.apply(written, op::Clone{});
  if (draw.one_in(4)) written = s.apply(other, op::Clone{});
  if (draw.one_in(2)) std::swap(written, other);
  const auto [at, value] = valid<op::Write>(draw, written.dims);
  // A read before the write would force a lazy copy, so half the cases leave it to the reference.
  const auto before = draw.one_in(2) ? std::optional(s.read(other, at)) : std::nullopt;
  if (s.has<op::WriteFlat>() && draw.one_in(3)) {
    s.write_flat(written, flat_index(written.dims, at), value);
  } else if (s.has<op::Assign>() && draw.one_in(3)) {
    s.assign(written, dense(s, draw, written.dims));
  } else {
    s.write(written, at, value);
  }
  if (before && draw.profile().aliasing.clone == Alias::never)
    s.claim_same(*before, s.read(other, at));
}

void refusals(Script& s, Draw& draw) {
  const Named original = operand(s, draw, draw.shape());
  const Named copy = s.apply(original, op::Clone{});
  send_invalid(s, draw, draw.one_in(2) ? original : copy,
               ~ops<op::Inspect, op::Observe, op::Clone>());
}

}  // namespace

Family family() {
  return {
      {"clone.equal", "A clone equals its original, padding included.", equal, ops<op::Clone>(),
       SizeMix::heavy},
      {"clone.independent", "A write to a clone or its original never shows in the other.",
       independent, ops<op::Clone, op::Write>()},
      {"clone.refusals", "A request refused on a clone or its original leaves both as they were.",
       refusals, refusing<op::Clone>(), SizeMix::light},
  };
}

}  // namespace tensorlaws::detail::clone_laws
