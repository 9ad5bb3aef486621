#pragma once

#include "properties/clause.hpp"

// One function for each file in laws/.
namespace tensorlaws::detail {

// clang-format off
namespace reshape_output_laws { Family family(); }
namespace reshape_write_laws { Family family(); }
namespace shape_laws { Family family(); }
namespace index_laws { Family family(); }
namespace construct_laws { Family family(); }
namespace access_laws { Family family(); }
namespace clone_laws { Family family(); }
namespace reshape_laws { Family family(); }
namespace permute_laws { Family family(); }
namespace transpose_laws { Family family(); }
namespace broadcast_laws { Family family(); }
namespace slice_laws { Family family(); }
namespace signed_laws { Family family(); }
namespace unit_axis_laws { Family family(); }
namespace flip_laws { Family family(); }
namespace index_select_laws { Family family(); }
namespace gather_laws { Family family(); }
namespace scatter_laws { Family family(); }
namespace subscript_laws { Family family(); }
namespace replace_laws { Family family(); }
namespace split_laws { Family family(); }
namespace concat_laws { Family family(); }
namespace stack_laws { Family family(); }
namespace pad_laws { Family family(); }
namespace tile_laws { Family family(); }
namespace repeat_laws { Family family(); }
namespace roll_laws { Family family(); }
namespace where_laws { Family family(); }
namespace pointwise_laws { Family family(); }
namespace pick_laws { Family family(); }
namespace put_laws { Family family(); }
namespace triangle_laws { Family family(); }
namespace exchange_laws { Family family(); }
namespace destination_laws { Family family(); }
namespace view_laws { Family family(); }
namespace model_laws { Family family(); }
namespace program_laws { Family family(); }
namespace rewrite_laws { Family family(); }
// clang-format on

}  // namespace tensorlaws::detail
