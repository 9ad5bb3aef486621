#include "properties/families.hpp"

namespace tensorlaws::detail::where_laws {

Family family() {
  return {
      {"where.cells", "A cell is the input's where the mask is true, and otherwise the other's.",
       cells_of(op::Where{}), ops<op::Where>(), SizeMix::heavy},
      {"where.refusals", "Another shape, or a mask of another length, is refused.",
       refusals_of(ops<op::Where>()), refusing<op::Where>(), SizeMix::light},
  };
}

}  // namespace tensorlaws::detail::where_laws
