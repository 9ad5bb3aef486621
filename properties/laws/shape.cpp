#include "properties/families.hpp"

namespace tensorlaws::detail::shape_laws {
namespace {

void accepted(Script& s, Draw& draw) {
  const Ints dims = draw.shape_up_to_limit();
  s.filled(dims, draw.value());
  s.claim_dims(dims);
}

void count(Script& s, Draw& draw) {
  const Ints dims = draw.shape();
  const Values values = draw.values(dims);
  const Named tensor = s.from_values(dims, values);
  const Int last = cell_count(dims) - 1;
  if (last >= 0) s.claim(s.read_flat(tensor, last), cell_of(std::get<Recipe>(values), last));
  s.offer(tensor, op::ReadFlat{last + 1});
}

}  // namespace

Family family() {
  return {
      {"shape.accepted", "Every list of extents within the limits is a shape.", accepted},
      {"shape.count", "A tensor has exactly the product of its extents as cells.", count},
      {"shape.refusals", "A list of extents outside the limits is refused.",
       refusals_of(ops<op::Filled>()), refusing<op::Filled>(), SizeMix::light},
  };
}

}  // namespace tensorlaws::detail::shape_laws
