#pragma once

#include "runner/model/forecaster.hpp"

namespace tensorlaws::detail {

/// `trial` with every tensor inspected after every step, so that a fault shows where it struck.
/// Once there are many tensors, each step is followed by a look at its own and its first input.
Trial inspect_throughout(const Trial& trial);

/// `trial` with every tensor inspected at the end.
Trial inspect_at_the_end(Trial trial);

}  // namespace tensorlaws::detail
