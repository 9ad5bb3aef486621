#include "properties/families.hpp"

namespace tensorlaws::detail {

Family gather_laws() {
  return {
      {"gather.cells", "A cell reads its own coordinate, with its entry in the place of the axis.",
       cells_of(op::Gather{}, {.min_rank = 1}), ops<op::Gather>(), SizeMix::heavy},
      {"gather.refusals",
       "An index that does not fit the input, or any entry out of range, is refused.",
       refusals_of(ops<op::Gather>()), refusing<op::Gather>(), SizeMix::light},
  };
}

}  // namespace tensorlaws::detail
