#include "properties/families.hpp"

namespace tensorlaws::detail::split_laws {
namespace {

void restores(Script& s, Draw& draw) {
  const Named input = operand(s, draw, draw.shape({.min_rank = 1}));
  auto cut = valid<op::Split>(draw, input.dims);
  // Each piece takes a call that makes them all.
  for (; cut.sizes.size() > 9; cut.sizes.pop_back()) cut.sizes.end()[-2] += cut.sizes.back();
  Slots pieces;
  for (std::uint32_t piece = 0; piece < cut.sizes.size(); ++piece) {
    cut.piece = Piece{piece};
    pieces.push_back(s.apply(input, cut).slot);
  }
  s.claim_equal(input, s.apply(s.named(pieces.front()),
                               op::Concat{{pieces.begin() + 1, pieces.end()}, cut.axis}));
}

}  // namespace

Family family() {
  return {
      {"split.cells", "Each piece starts where the one before it ends.",
       cells_of(op::Split{}, {.min_rank = 1}), ops<op::Split>(), SizeMix::heavy},
      {"split.restores", "A concat of the pieces restores the tensor.", restores,
       ops<op::Split, op::Concat>(), SizeMix::light},
      {"split.refusals",
       "A bad axis, a negative size, or sizes that do not add up to the extent are refused.",
       refusals_of(ops<op::Split>()), refusing<op::Split>(), SizeMix::light},
  };
}

}  // namespace tensorlaws::detail::split_laws
