#pragma once

#include "properties/clause.hpp"

namespace tensorlaws::detail {

/// What a law has written, made into a case for a compiler: with more steps, few outputs, some
/// constants and at times a second call. It holds no claims. Throws `OutsideScope`.
Program for_compiler(Script script, Draw& draw);

}  // namespace tensorlaws::detail
