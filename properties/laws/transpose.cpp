#include "properties/families.hpp"

namespace tensorlaws::detail::transpose_laws {
namespace {

void swaps_axes(Script& s, Draw& draw) {
  const Named input = operand(s, draw, draw.shape({.min_rank = draw.tiny() ? 0 : 2}));
  const auto request = valid<op::Transpose>(draw, input.dims);
  const Named output = s.apply(input, request);
  put_to_use(s, draw, output);
  if (!s.has<op::Permute>() || !draw.tiny()) return;
  const Int rank = std::ssize(input.dims);
  Ints axes = identity(input.dims.size());
  if (rank > 0)
    std::swap(axes[(request.axes[0] + rank) % rank], axes[(request.axes[1] + rank) % rank]);
  s.claim_equal(output, s.apply(input, op::Permute{axes}));
}

void tiles(Script& s, Draw& draw) {
  const Profile& profile = draw.profile();
  const Int rank = std::clamp(draw.pick({2, 2, 3, 3, 3, 4}), profile.min_rank, profile.max_rank);
  if (rank < 2) throw OutsideScope{"the profile has no matrices"};
  const op::Transpose request{{draw.spelled(rank - 2, rank), draw.spelled(rank - 1, rank)}};
  const Ints dims = draw.matrices(rank);
  put_to_use(s, draw, s.apply(dense(s, draw, dims), request));
  if (draw.repeats(2) == 1 && !draw.one_in(3)) return;
  // It mostly has the same tiles, but for their edge, so a cached plan would almost fit.
  const Ints neighbour = draw.off_by_one(dims, rank - draw.between(1, 2));
  put_to_use(s, draw, s.apply(dense(s, draw, neighbour), request));
}

void twice(Script& s, Draw& draw) {
  const Named input = operand(s, draw, draw.shape());
  const auto request = valid<op::Transpose>(draw, input.dims);
  s.claim_equal(input, s.apply(s.apply(input, request), request));
}

}  // namespace

Family family() {
  return {
      {"transpose.swap", "A transpose equals the permutation that swaps its two axes.", swaps_axes,
       ops<op::Transpose>(), SizeMix::heavy},
      {"transpose.tiles",
       "Each matrix of a batch is transposed whole, in full tiles and in ragged ones.", tiles,
       ops<op::Transpose>(), SizeMix::heavy},
      {"transpose.twice", "Transposing twice restores the dimensions and the cells.", twice,
       ops<op::Transpose>()},
      {"transpose.refusals", "An axis out of range is refused.", refusals_of(ops<op::Transpose>()),
       refusing<op::Transpose>(), SizeMix::light},
  };
}

}  // namespace tensorlaws::detail::transpose_laws
