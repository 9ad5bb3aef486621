#pragma once

#include <rapidcheck/Seq.h>

#include <tensorlaws/core/subject.hpp>

namespace tensorlaws::detail {

/// What `program` shrinks to, boldest first: a plainer setup, fewer steps, fewer cells, plainer
/// arguments, plainer values. They hold no claims, since the reference says what any program must
/// give. Each is strictly smaller, so shrinking ends.
rc::Seq<Program> smaller_programs(const Program& program, const Scope& scope);

}  // namespace tensorlaws::detail
