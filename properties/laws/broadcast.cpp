#include "properties/families.hpp"

namespace tensorlaws::detail::broadcast_laws {
namespace {

void symmetric(Script& s, Draw& draw) {
  const Ints common = draw.shape();
  for (int side = 0; side < 2; ++side) {
    s.apply(operand(s, draw, draw.squashed(common)), op::BroadcastTo{common});
    s.claim_dims(common);
  }
}

void cells(Script& s, Draw& draw) {
  const Ints dims = draw.shape();
  const Named input = operand(s, draw, draw.squashed(dims));
  const Named output = s.apply(input, op::BroadcastTo{dims});
  put_to_use(s, draw, output);
  if (cell_count(dims) == 0) return;
  const Ints at = draw.coordinate(dims);
  Ints source(at.end() - std::ssize(input.dims), at.end());
  for (std::size_t k = 0; k < source.size(); ++k) source[k] = input.dims[k] == 1 ? 0 : source[k];
  const Reading repeated = s.read(output, at);
  s.claim_same(repeated, s.read(input, source));
}

}  // namespace

Family family() {
  return {
      {"broadcast.symmetric",
       "Either of two compatible shapes broadcasts to one that they have in common.", symmetric,
       ops<op::BroadcastTo>(), SizeMix::light},
      {"broadcast.cells", "Each cell reads the right-aligned coordinate, with 0 along unit axes.",
       cells, ops<op::BroadcastTo>(), SizeMix::heavy},
      {"broadcast.refusals", "A target that the shape does not broadcast to is refused.",
       refusals_of(ops<op::BroadcastTo>()), refusing<op::BroadcastTo>(), SizeMix::light},
  };
}

}  // namespace tensorlaws::detail::broadcast_laws
