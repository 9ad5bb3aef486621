#include <map>

#include "properties/families.hpp"

namespace tensorlaws::detail::stack_laws {
namespace {

void unsqueezed(Script& s, Draw& draw) {
  const Named input = operand(s, draw, draw.shape());
  const auto request = valid_on<op::Stack>(s, draw, input);
  const op::Unsqueeze widen{request.axis};
  std::map<Slot, Slot> widened;
  op::Concat join{{}, request.axis};
  for (const Slot other : request.with) {
    if (!widened.contains(other)) widened[other] = s.apply(s.named(other), widen).slot;
    join.with.push_back(widened[other]);
  }
  const Named joined = s.apply(s.apply(input, widen), join);
  s.claim_equal(joined, s.apply(input, request));
}

}  // namespace

Family family() {
  return {
      {"stack.cells", "Position k along the new axis is input k.", cells_of(op::Stack{}),
       ops<op::Stack>(), SizeMix::heavy},
      {"stack.unsqueezed", "A stack equals the concat of its inputs, each unsqueezed.", unsqueezed,
       ops<op::Stack, op::Concat, op::Unsqueeze>(), SizeMix::light},
      {"stack.refusals", "A bad axis, or any input of another shape, is refused.",
       refusals_of(ops<op::Stack>()), refusing<op::Stack>(), SizeMix::light},
  };
}

}  // namespace tensorlaws::detail::stack_laws
