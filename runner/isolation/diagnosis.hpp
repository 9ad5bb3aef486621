#pragma once

#include <functional>
#include <optional>

#include "runner/isolation/harness.hpp"

// Finds the step at fault, by running a trial again with a closer look.
namespace tensorlaws::detail {

/// `trial`, with a new tensor of the same shape in the place of what each chosen step makes. None
/// if no such step can be replaced.
std::optional<Trial> bypassing(const Trial& trial,
                               const std::function<bool(std::size_t)>& is_chosen,
                               const Scope& scope);

/// Whether the step at fault fails as the only request of its operation in a fresh process.
bool fails_by_itself(Harness& harness, const Trial& trial, const Diagnosis& diagnosis);

/// Whether the failing step may only show what an earlier one did.
bool may_have_an_earlier_cause(const Trial& trial, const Failure& failure);

/// If the subject can no longer be run, the blame stays where it appeared to be.
Diagnosis diagnose(Harness& harness, const Trial& trial, const Profile& profile,
                   const Failure& failure);

}  // namespace tensorlaws::detail
