#include "properties/families.hpp"

namespace tensorlaws::detail::construct_laws {
namespace {

void filled(Script& s, Draw& draw) {
  const Ints dims = draw.shape();
  const F32 fill = draw.value();
  s.claim_cells(s.filled(dims, fill),
                Recipe{Recipe::Pattern::constant, cell_count(dims), fill.bits()});
}

void from_values(Script& s, Draw& draw) {
  const Ints dims = draw.shape();
  const Values values = draw.values(dims);
  s.claim_cells(s.from_values(dims, values), values);
}

}  // namespace

Family family() {
  return {
      {"construct.filled", "A filled tensor reads as its fill everywhere.", filled,
       ops<op::Filled>(), SizeMix::heavy},
      {"construct.from_values",
       "A tensor reads as the values that it was made from, bit for bit.",
       from_values,
       {},
       SizeMix::heavy},
      {"construct.refusals", "A bad shape, or the wrong number of values, is refused.",
       refusals_of(ops<op::FromValues>()), refusing<>(), SizeMix::light},
  };
}

}  // namespace tensorlaws::detail::construct_laws
