#include "properties/families.hpp"

namespace tensorlaws::detail::flip_laws {
namespace {

void step(Script& s, Draw& draw) {
  const Named input = operand(s, draw, draw.shape({.min_rank = 1}));
  const auto request = valid<op::Flip>(draw, input.dims);
  const Named flipped = s.apply(input, request);
  put_to_use(s, draw, flipped);
  for (Int more = draw.repeats(4); more > 1; --more)
    s.apply(input, valid<op::Flip>(draw, input.dims));
  if (!draw.tiny()) return;
  if (const auto backward = s.offer(input, op::Slice{request.axis, {}, {}, -1}).made) {
    s.claim_equal(flipped, *backward);
  }
}

void twice(Script& s, Draw& draw) {
  const Named input = operand(s, draw, draw.shape({.min_rank = 1}));
  const auto request = valid<op::Flip>(draw, input.dims);
  s.claim_equal(input, s.apply(s.apply(input, request), request));
}

}  // namespace

Family family() {
  return {
      {"flip.step", "A flip equals the slice with step -1.", step, ops<op::Flip>(), SizeMix::heavy},
      {"flip.twice", "Flipping twice restores the dimensions and the cells.", twice,
       ops<op::Flip>(), SizeMix::light},
      {"flip.refusals", "An axis out of range is refused, and a scalar has none.",
       refusals_of(ops<op::Flip>()), refusing<op::Flip>(), SizeMix::light},
  };
}

}  // namespace tensorlaws::detail::flip_laws
