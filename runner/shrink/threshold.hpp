#pragma once

#include "runner/search/known_findings.hpp"
#include "runner/shrink/counterexample.hpp"

namespace tensorlaws::detail {

/// The huge `whole` at the least size where it still fails, with a note of the last that works.
/// If that size is an ordinary one, the case is no longer huge, and can be shrunk further.
Counterexample at_its_threshold(Harness& harness, const KnownFindings& known,
                                const Counterexample& whole);

}  // namespace tensorlaws::detail
