#include "properties/families.hpp"

namespace tensorlaws::detail::roll_laws {
namespace {

void add(Script& s, Draw& draw) {
  const Named input = operand(s, draw, draw.shape({.min_rank = 1}));
  const auto [axis, first] = valid<op::Roll>(draw, input.dims);
  const Int second = draw.shift(input.dims[axis_among(axis, input.dims.size()).value()]);
  Int sum = 0;
  if (__builtin_add_overflow(first, second, &sum)) throw OutsideScope{"a shift is past int64"};
  const Named in_two = s.apply(s.apply(input, op::Roll{axis, first}), op::Roll{axis, second});
  s.claim_equal(in_two, s.apply(input, op::Roll{axis, sum}));
}

}  // namespace

Family family() {
  return {
      {"roll.cells", "Position i reads (i - shift) mod extent, for any shift.",
       cells_of(op::Roll{}, {.min_rank = 1}), ops<op::Roll>(), SizeMix::heavy},
      {"roll.add", "Two rolls along one axis equal one by the sum of their shifts.", add,
       ops<op::Roll>(), SizeMix::light},
      {"roll.refusals", "An axis out of range is refused, whatever the shift.",
       refusals_of(ops<op::Roll>()), refusing<op::Roll>(), SizeMix::light},
  };
}

}  // namespace tensorlaws::detail::roll_laws
