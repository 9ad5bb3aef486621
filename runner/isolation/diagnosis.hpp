#pragma once

#include "runner/isolation/harness.hpp"

// Finds the step at fault, by running a trial again with a closer look.
namespace tensorlaws::detail {

/// Whether the failing step may only show what an earlier one did.
bool may_have_an_earlier_cause(const Trial& trial, const Failure& failure);

/// If the subject can no longer be run, the blame stays where it appeared to be.
Diagnosis diagnose(Harness& harness, const Trial& trial, const Profile& profile,
                   const Failure& failure);

}  // namespace tensorlaws::detail
