#include <utility>

#include "properties/families.hpp"

namespace tensorlaws::detail::destination_laws {
namespace {

/// A valid request that can take a destination, with its first input and the shape of its result.
struct Call {
  Named input;
  Op op;
  Ints dims;
};

Call some_call(Script& s, Draw& draw, Use use) {
  const Op& kind = some_kind(draw, destination_kinds(draw.scope()));
  const Ints dims =
      draw.move_shape({.min_rank = std::min(draw.pick({0, 1, 2, 3}), draw.profile().max_rank)});
  Op request = valid(draw, kind, dims);
  Inputs inputs(s, draw);
  const Named input = use == Use::write ? operand(s, draw, dims, use) : inputs(dims);
  request = with_inputs(s, draw, std::move(request), dims, std::ref(inputs));
  const auto result = s.dims_after(input, request);
  if (!result) throw OutsideScope{"a shape is past the profile's limits"};
  return {input, std::move(request), *result};
}

void cells(Script& s, Draw& draw) {
  auto [input, request, dims] = some_call(s, draw, Use::read);
  const Named out =
      follow(s, draw, draw.one_in(5) ? ViewChain{dims} : draw.view_chain(dims, Use::write));
  request.into = out.slot;
  const Named result = s.apply(input, request);
  // What it gives is the destination itself.
  if (const auto write = draw.request(op::Write{}, dims); write && draw.one_in(3))
    s.offer(draw.one_in(2) ? result : input.dims == dims ? input : out, *write);
}

void overlap(Script& s, Draw& draw) {
  if (!draw.profile().overlapping_assign)
    throw OutsideScope{"the profile has no overlapping assign"};
  auto [input, request, dims] = some_call(s, draw, Use::write);
  request.into = part_of(s, draw, input, dims).slot;
  s.apply(input, request);
}

}  // namespace

Family family() {
  return {
      {"destination.cells",
       "A result that is given a destination is assigned to that, and to no other cell.", cells,
       some_destination(), SizeMix::normal},
      {"destination.overlap",
       "An operation reads all of its inputs before it writes its destination.", overlap,
       some_destination(), SizeMix::light},
  };
}

}  // namespace tensorlaws::detail::destination_laws
