#include "properties/families.hpp"

namespace tensorlaws::detail::unit_axis_laws {
namespace {

void equals_a_reshape(Script& s, Draw& draw, const Named& input, const Op& request) {
  const Named output = s.apply(input, request);
  put_to_use(s, draw, output);
  if (s.has<op::Reshape>()) s.claim_equal(output, s.apply(input, op::Reshape{output.dims}));
}

void squeeze(Script& s, Draw& draw) {
  const Named input = operand(s, draw, draw.shape({.unit_axis = true}));
  equals_a_reshape(s, draw, input, valid<op::Squeeze>(draw, input.dims));
}

void unsqueeze(Script& s, Draw& draw) {
  const Named input = operand(s, draw, draw.shape());
  equals_a_reshape(s, draw, input, valid<op::Unsqueeze>(draw, input.dims));
}

}  // namespace

Family family() {
  return {
      {"unit_axis.squeeze", "A squeeze equals the reshape that drops the unit axis.", squeeze,
       ops<op::Squeeze>()},
      {"unit_axis.unsqueeze", "An unsqueeze equals the reshape that adds a unit axis.", unsqueeze,
       ops<op::Unsqueeze>()},
      {"unit_axis.refusals", "An axis out of range, or a squeeze of one that is not 1, is refused.",
       refusals_of(ops<op::Squeeze, op::Unsqueeze>()), refusing<>(), SizeMix::light},
  };
}

}  // namespace tensorlaws::detail::unit_axis_laws
