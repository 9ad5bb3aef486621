#include "properties/families.hpp"

namespace tensorlaws::detail::index_laws {
namespace {

void row_major(Script& s, Draw& draw) {
  const Ints dims = draw.shape({.occupied = true});
  const Values values = draw.values(dims);
  const Named tensor = s.from_values(dims, values);
  for (int sample = 0; sample < 6; ++sample) {
    const Ints at = draw.coordinate(dims);
    s.claim(s.read(tensor, at), cell_of(std::get<Recipe>(values), flat_index(dims, at)));
  }
}

void round_trip(Script& s, Draw& draw) {
  const bool is_long = !draw.tiny() && draw.one_in(2);
  const Named tensor =
      operand(s, draw, is_long ? draw.long_shape() : draw.shape({.occupied = true}));
  for (int sample = 0; sample < (draw.tiny() ? 3 : 16); ++sample) {
    const Int index = draw.flat_position(tensor.dims);
    const Reading flat = s.read_flat(tensor, index);
    s.claim_same(flat, s.read(tensor, coordinate_of(tensor.dims, index)));
  }
}

}  // namespace

Family family() {
  return {
      {"index.row_major", "A coordinate names the cell at its row-major offset.", row_major,
       ops<op::Read>()},
      {"index.round_trip", "A flat index and its coordinate name the same cell.", round_trip,
       ops<op::ReadFlat>(), SizeMix::heavy},
      {"index.refusals", "A read outside the tensor is refused, even where its offset is inside.",
       refusals_of(ops<op::Read, op::ReadFlat>()), refusing<op::Read>(), SizeMix::light},
  };
}

}  // namespace tensorlaws::detail::index_laws
