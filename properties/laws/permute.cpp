#include "properties/families.hpp"

namespace tensorlaws::detail {
namespace {

void dimensions(Script& s, Draw& draw) {
  const Named input = operand(s, draw, draw.shape());
  for (Int tries = draw.repeats(4); tries > 0; --tries) {
    const Ints axes = draw.permutation(input.dims.size());
    s.apply(input, op::Permute{axes});
    s.claim_dims(permuted(input.dims, axes));
  }
}

void cells(Script& s, Draw& draw) {
  const Named input = operand(s, draw, draw.shape({.min_rank = draw.tiny() ? 0 : 2}));
  const Ints axes = draw.permutation(input.dims.size());
  const Named output = s.apply(input, op::Permute{axes});
  if (cell_count(input.dims) == 0) return;
  const Ints at = draw.coordinate(input.dims);
  const Reading source = s.read(input, at);
  s.claim_same(source, s.read(output, permuted(at, axes)));
}

void inverse_restores(Script& s, Draw& draw) {
  const Named input = operand(s, draw, draw.shape());
  const Ints axes = draw.permutation(input.dims.size());
  const Named there = s.apply(input, op::Permute{axes});
  s.claim_equal(input, s.apply(there, op::Permute{inverse(axes)}));
}

void composition(Script& s, Draw& draw) {
  const Named input = operand(s, draw, draw.shape());
  const Ints first = draw.permutation(input.dims.size());
  const Ints second = draw.permutation(input.dims.size());
  const Named in_two = s.apply(s.apply(input, op::Permute{first}), op::Permute{second});
  s.claim_equal(in_two, s.apply(input, op::Permute{permuted(first, second)}));
}

}  // namespace

Family permute_laws() {
  return {
      {"permute.dimensions", "Output axis k has the extent of input axis axes[k].", dimensions,
       ops<op::Permute>()},
      {"permute.cells", "Every cell moves to its permuted coordinate, bit for bit.", cells,
       ops<op::Permute>(), Heft::heaviest},
      {"permute.inverse", "The inverse permutation restores the dimensions and the cells.",
       inverse_restores, ops<op::Permute>()},
      {"permute.composition", "Two permutes equal their composition.", composition,
       ops<op::Permute>(), Heft::light},
      {"permute.refusals", "Axes that are too few, too many, out of range or repeated are refused.",
       refusals_of(ops<op::Permute>()), ops<op::Permute>(), Heft::light},
  };
}

}  // namespace tensorlaws::detail
