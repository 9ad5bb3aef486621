#include "properties/families.hpp"

namespace tensorlaws::detail::permute_laws {
namespace {

void dimensions(Script& s, Draw& draw) {
  // High ranks have hundreds of permutations, so they get more cases, and more tries in each.
  const bool high = draw.tiny() && draw.one_in(2);
  const Int rank = draw.profile().max_rank - draw.pick({0, 0, 1, 2});
  const Named input = operand(s, draw, draw.shape({.min_rank = high ? rank : 0}));
  for (Int tries = draw.repeats(high ? 16 : 4); tries > 0; --tries) {
    const Ints axes = draw.permutation(input.dims.size());
    s.apply(input, op::Permute{axes});
    s.claim_dims(permuted(input.dims, axes));
  }
}

void cells(Script& s, Draw& draw) {
  const Named input = operand(s, draw, draw.shape({.min_rank = draw.tiny() ? 0 : 2}));
  const Ints axes = draw.permutation(input.dims.size());
  const Named output = s.apply(input, op::Permute{axes});
  put_to_use(s, draw, output);
  if (cell_count(input.dims) == 0) return;
  const Ints at = draw.coordinate(input.dims);
  const Reading source = s.read(input, at);
  s.claim_same(source, s.read(output, permuted(at, axes)));
}

void layouts(Script& s, Draw& draw) {
  const auto [dims, axes] = draw.conversion();
  const Named input = draw.one_in(2) ? dense(s, draw, dims) : operand(s, draw, dims);
  const Named there = s.apply(input, op::Permute{axes});
  // Going back from a dense copy is the opposite conversion, which has a kernel of its own.
  const Named copy = s.offer(there, op::Clone{}).made.value_or(there);
  put_to_use(s, draw, s.apply(copy, op::Permute{inverse(axes)}));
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

Family family() {
  return {
      {"permute.dimensions", "Output axis k has the extent of input axis axes[k].", dimensions,
       ops<op::Permute>()},
      {"permute.cells", "Every cell moves to its permuted coordinate, bit for bit.", cells,
       ops<op::Permute>(), SizeMix::heaviest},
      {"permute.layouts",
       "Every cell moves rightly in the layout changes of images, attention and patches.", layouts,
       ops<op::Permute>(), SizeMix::heaviest},
      {"permute.inverse", "The inverse permutation restores the dimensions and the cells.",
       inverse_restores, ops<op::Permute>()},
      {"permute.composition", "Two permutes equal their composition.", composition,
       ops<op::Permute>(), SizeMix::light},
      {"permute.refusals", "Axes that are too few, too many, out of range or repeated are refused.",
       refusals_of(ops<op::Permute>()), refusing<op::Permute>(), SizeMix::light},
  };
}

}  // namespace tensorlaws::detail::permute_laws
