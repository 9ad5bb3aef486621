#pragma once

#include "properties/clause.hpp"

// One function for each file in laws/.
namespace tensorlaws::detail {

Family reshape_output_laws();
Family reshape_write_laws();
Family shape_laws();
Family index_laws();
Family construct_laws();
Family access_laws();
Family clone_laws();
Family reshape_laws();
Family permute_laws();
Family transpose_laws();
Family broadcast_laws();
Family slice_laws();
Family signed_laws();
Family unit_axis_laws();
Family flip_laws();
Family index_select_laws();
Family gather_laws();
Family scatter_laws();
Family subscript_laws();
Family replace_laws();
Family split_laws();
Family concat_laws();
Family stack_laws();
Family pad_laws();
Family tile_laws();
Family repeat_laws();
Family roll_laws();
Family where_laws();
Family pointwise_laws();
Family view_laws();
Family program_laws();

}  // namespace tensorlaws::detail
