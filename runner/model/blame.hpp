#pragma once

#include <optional>

#include "runner/model/verdict.hpp"

// From the step where a failure showed to the step that caused it.
namespace tensorlaws::detail {

/// The step most likely at fault when `step` goes wrong. A step that only looks seldom is.
std::size_t culprit_of(const Program& program, std::size_t step, FailureKind kind);

/// A write that shows in the wrong tensors may be sound itself. This gives an earlier step that
/// explains what was seen, if it shared where it must copy, or copied where it must share.
std::optional<std::size_t> wrong_sharer(const Trial& trial, const Profile& profile,
                                        const Trace& seen, std::size_t failed);

}  // namespace tensorlaws::detail
