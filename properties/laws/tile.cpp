#include "properties/families.hpp"

namespace tensorlaws::detail::tile_laws {
namespace {

void copies(Script& s, Draw& draw) {
  const Named input = operand(s, draw, draw.shape());
  auto request = valid<op::Tile>(draw, input.dims);
  Named joined = input;
  for (Int k = 0; k < std::ssize(input.dims); ++k) {
    const Int count = request.counts[k] = std::clamp<Int>(request.counts[k], 1, 300);
    if (count > 1) joined = s.apply(joined, op::Concat{Slots(count - 1, joined.slot), k});
  }
  s.claim_equal(joined, s.apply(input, request));
}

}  // namespace

Family family() {
  return {
      {"tile.cells", "Each axis is there whole, as many times as its count says.",
       cells_of(op::Tile{}), ops<op::Tile>(), SizeMix::heavy},
      {"tile.copies", "A tile equals a concat of copies along each axis.", copies,
       ops<op::Tile, op::Concat>(), SizeMix::light},
      {"tile.refusals", "A negative count, or a result past the limits, is refused.",
       refusals_of(ops<op::Tile>()), refusing<op::Tile>(), SizeMix::light},
  };
}

}  // namespace tensorlaws::detail::tile_laws
