#pragma once

#include "generators/draw/draw.hpp"

// Ways to spoil a valid list of extents so that a cheap check still lets it through.
namespace tensorlaws::detail {

/// `number` plus a multiple of 2^8, 2^16, 2^32 or the like, which a narrowing cast takes off again.
Int plus_a_wrap(Dice& dice, Int number);

/// Negative, too large, too many, or of a product past the limit.
void spoil_shape(Draw& draw, Ints& dims);

/// No longer of `count` cells, though often so modulo 2^32 or 2^64.
void spoil_count(Draw& draw, Ints& dims, Int count);

/// With a -1 that cannot be inferred for `count` cells.
void spoil_inference(Draw& draw, Ints& dims, Int count);

/// No longer a shape that `input` broadcasts to.
void spoil_broadcast(Draw& draw, Ints& dims, const Ints& input);

}  // namespace tensorlaws::detail
