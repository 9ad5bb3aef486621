#pragma once

#include <tensorlaws/core/program.hpp>

// A huge program as a function of one number. Its scale is its greatest argument. The arguments
// near that, such as a last position, keep their distance from it.
namespace tensorlaws::detail {

/// Positions near the end of an axis stay apart from those near its start, down to this scale.
inline constexpr Int least_scale = 32;

Int scale_of(const Program& program);

/// It has no expectations, and it may be invalid.
Program rescaled(Program program, Int scale);

/// The shape with the most cells among those that the valid steps of `program` make.
Ints largest_shape(const Program& program);

/// The greatest scale at which no tensor has more than `cells`, and at least `least_scale`.
Int scale_within(const Program& program, Int cells);

}  // namespace tensorlaws::detail
