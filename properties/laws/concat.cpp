#include "properties/families.hpp"

namespace tensorlaws::detail::concat_laws {

Family family() {
  return {
      {"concat.cells", "The inputs lie end to end along the axis, in their order.",
       cells_of(op::Concat{}, {.min_rank = 1}), ops<op::Concat>(), SizeMix::heavy},
      {"concat.refusals", "A bad axis, or any input that differs off the axis, is refused.",
       refusals_of(ops<op::Concat>()), refusing<op::Concat>(), SizeMix::light},
  };
}

}  // namespace tensorlaws::detail::concat_laws
