#include "properties/families.hpp"

namespace tensorlaws::detail::repeat_laws {
namespace {

void indices(Script& s, Draw& draw) {
  const Named input = operand(s, draw, draw.shape({.min_rank = 1}));
  const auto [axis, counts] = valid<op::Repeat>(draw, input.dims);
  const Int extent = input.dims[axis_among(axis, input.dims.size()).value()];
  if (extent > draw.room()) throw OutsideScope{"an index list is past the cell budget"};
  op::IndexSelect select{axis};
  for (Int position = 0; position < extent; ++position)
    select.indices.insert(select.indices.end(), counts[counts.size() == 1 ? 0 : position],
                          position);
  const Named selected = s.apply(input, select);
  s.claim_equal(selected, s.apply(input, op::Repeat{axis, counts}));
}

}  // namespace

Family family() {
  return {
      {"repeat.cells", "Each position is there as many times in a row as its count says.",
       cells_of(op::Repeat{}, {.min_rank = 1}), ops<op::Repeat>(), SizeMix::heavy},
      {"repeat.indices", "A repeat equals the index_select that names each position so often.",
       indices, ops<op::Repeat, op::IndexSelect>(), SizeMix::light},
      {"repeat.refusals",
       "A bad axis, a negative count, or too few or too many counts are refused.",
       refusals_of(ops<op::Repeat>()), refusing<op::Repeat>(), SizeMix::light},
  };
}

}  // namespace tensorlaws::detail::repeat_laws
