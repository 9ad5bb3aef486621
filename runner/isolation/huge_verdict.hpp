#pragma once

#include <functional>

#include "runner/isolation/harness.hpp"

namespace tensorlaws::detail {

/// Runs a huge trial once.
using HugeAttempt = std::function<Verdict(const Trial&, Allowance)>;

/// The verdict on a huge trial. It is unchecked where the subject is only slow or out of room, and
/// more attempts may be needed to tell. A step of a small case gets the time `usual`.
Verdict huge_verdict(Harness& harness, const Trial& trial, Seconds usual,
                     const HugeAttempt& attempt);

}  // namespace tensorlaws::detail
