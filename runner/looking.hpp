#pragma once

#include "runner/outline.hpp"

namespace tensorlaws::detail {

/// `trial` with every tensor inspected after every step, so that a fault shows where it struck.
Trial looking_throughout(const Trial& trial);

/// `trial` with every tensor inspected at the end.
Trial looking_at_the_end(Trial trial);

}  // namespace tensorlaws::detail
