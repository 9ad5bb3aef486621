#include "properties/families.hpp"

namespace tensorlaws::detail::index_select_laws {
namespace {

void composition(Script& s, Draw& draw) {
  const Named input = operand(s, draw, draw.shape({.min_rank = 1}));
  const auto first = valid<op::IndexSelect>(draw, input.dims);
  const Int count = std::ssize(first.indices);
  const Ints second = draw.indices(count, draw.between(std::min<Int>(count, 1), count), Use::read);
  const Named in_two = s.apply(s.apply(input, first), op::IndexSelect{first.axis, second});
  s.claim_equal(in_two,
                s.apply(input, op::IndexSelect{first.axis, permuted(first.indices, second)}));
}

}  // namespace

Family family() {
  return {
      {"index_select.cells", "Position k along the axis is the input's indices[k].",
       cells_of(op::IndexSelect{}, {.min_rank = 1}), ops<op::IndexSelect>(), SizeMix::heavy},
      {"index_select.composition", "Two selections equal one of the composed indices.", composition,
       ops<op::IndexSelect>(), SizeMix::light},
      {"index_select.refusals", "A bad axis, or any entry out of range, is refused.",
       refusals_of(ops<op::IndexSelect>()), refusing<op::IndexSelect>(), SizeMix::light},
  };
}

}  // namespace tensorlaws::detail::index_select_laws
