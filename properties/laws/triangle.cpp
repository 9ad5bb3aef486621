#include "properties/families.hpp"

namespace tensorlaws::detail::triangle_laws {
namespace {

void halves(Script& s, Draw& draw) {
  const Named input = operand(s, draw, draw.shape({.min_rank = 2}));
  const Int diagonal = draw.between(-3, 3);
  const bool upper = draw.one_in(2);
  const Named half = s.apply(input, op::Triangle{upper, diagonal});
  const Named none = s.apply(half, op::Triangle{!upper, diagonal + (upper ? -1 : 1)});
  s.claim_cells(none, Recipe{Recipe::Pattern::constant, cell_count(input.dims), 0});
}

void refusals(Script& s, Draw& draw) {
  const Ints dims = draw.one_in(2) ? Ints{} : Ints{draw.log_between(1, 1'000)};
  const Named input = operand(s, draw, dims);
  if (!s.offer(input, op::Triangle{draw.one_in(2), draw.diagonal(3, 3)}).refused)
    throw OutsideScope{"the profile has no invalid request of this kind"};
}

}  // namespace

Family family() {
  return {
      {"triangle.cells",
       "The cells on one side of a diagonal are kept, and the others have zero bits.",
       cells_of(op::Triangle{}, {.min_rank = 2}), ops<op::Triangle>(), SizeMix::heavy},
      {"triangle.halves", "The triangles on the two sides of a cut share no cell.", halves,
       ops<op::Triangle>(), SizeMix::light},
      {"triangle.refusals", "A tensor with fewer than two axes is refused.", refusals,
       refusing<op::Triangle>(), SizeMix::light},
  };
}

}  // namespace tensorlaws::detail::triangle_laws
