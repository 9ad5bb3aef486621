#include "properties/families.hpp"

namespace tensorlaws::detail::reshape_laws {
namespace {

void accepted(Script& s, Draw& draw) {
  const Named input = operand(s, draw, draw.shape());
  for (Int targets = draw.repeats(3); targets > 0; --targets) {
    s.claim_same_cells(input, s.apply(input, op::Reshape{draw.equal_count(input.dims)}));
  }
}

void round_trip(Script& s, Draw& draw) {
  const Named input = operand(s, draw, draw.shape());
  const Named there = s.apply(input, op::Reshape{draw.equal_count(input.dims)});
  const Named back = s.apply(there, op::Reshape{input.dims});
  if (s.has<op::Observe>()) {
    const std::uint32_t index = draw.raw_index(cell_count(input.dims));
    const Reading before = s.observe(input, index);
    s.claim_same(before, s.observe(back, index));
  }
  s.claim_equal(input, back);
}

void composition(Script& s, Draw& draw) {
  const Named input = operand(s, draw, draw.shape());
  const Named first = s.apply(input, op::Reshape{draw.equal_count(input.dims)});
  const op::Reshape last{draw.equal_count(first.dims)};
  const Named in_two = s.apply(first, last);
  s.claim_equal(in_two, s.apply(input, last));
}

void inferred(Script& s, Draw& draw) {
  if (!draw.profile().inferred_extent) throw OutsideScope{"the profile has no inferred extent"};
  const Named input = operand(s, draw, draw.shape());
  const Ints dims = draw.equal_count(input.dims);
  const Named explicit_extent = s.apply(input, op::Reshape{dims});
  s.claim_equal(explicit_extent, s.apply(input, op::Reshape{draw.with_inferred(dims)}));
}

}  // namespace

Family family() {
  return {
      {"reshape.accepted",
       "A target of equal count is always accepted, and keeps the cells in order.", accepted,
       ops<op::Reshape>(), SizeMix::heavy},
      {"reshape.round_trip", "There and back restores the tensor, padding included.", round_trip,
       ops<op::Reshape>(), SizeMix::light},
      {"reshape.composition", "Two reshapes equal the last.", composition, ops<op::Reshape>(),
       SizeMix::light},
      {"reshape.inferred", "An extent of -1 equals the explicit one.", inferred,
       ops<op::Reshape>()},
      {"reshape.refusals", "A target of another count is refused, however large its extents.",
       refusals_of(ops<op::Reshape>()), refusing<op::Reshape>(), SizeMix::light},
  };
}

}  // namespace tensorlaws::detail::reshape_laws
