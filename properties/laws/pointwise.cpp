#include "properties/families.hpp"

namespace tensorlaws::detail::pointwise_laws {
namespace {

void any_result(Script& s, Draw& draw) {
  // A view is what may have wrong flags, so those come more often.
  OpSet kinds = of_role(Role::layout);
  if (draw.one_in(2)) {
    for (const Op& op : blank_ops()) kinds[op.index()] = sharing_of(op).entry != nullptr;
    kinds |= ops<op::Pointwise>();
  }
  const Op& kind = some_kind(draw, kinds);
  const Named input =
      operand(s, draw, draw.shape({.unit_axis = std::holds_alternative<op::Squeeze>(kind)}));
  for (Int requests = draw.repeats(3); requests > 0; --requests) {
    const Op request = with_inputs(s, draw, valid(draw, kind, input.dims), input.dims);
    const Named result = s.apply(input, request);
    s.claim_equal(result, s.apply(result, op::Pointwise{}));
  }
}

}  // namespace

Family family() {
  return {
      {"pointwise.cells",
       "An elementwise kernel that changes no value gives a copy of any operand.",
       cells_of(op::Pointwise{}), ops<op::Pointwise>(), SizeMix::heavy},
      {"pointwise.any_result",
       "An elementwise kernel sees the same cells in the result of any operation.", any_result,
       ops<op::Pointwise>()},
  };
}

}  // namespace tensorlaws::detail::pointwise_laws
