#pragma once

#include <rapidcheck/Seq.h>

#include <tensorlaws/core/program.hpp>

namespace tensorlaws::detail {

/// What `program` shrinks to, boldest first: fewer steps, fewer cells, plainer arguments, plainer
/// values. They hold no claims, since the reference says what any program must give. Each is
/// strictly smaller, so shrinking ends.
rc::Seq<Program> smaller_programs(const Program& program, const Limits& limits);

}  // namespace tensorlaws::detail
