#pragma once

#include "runner/shrink/shrink.hpp"

namespace tensorlaws::detail {

/// Tries the case of `found` in each other element type, and with each other value of its options.
/// Adds notes on what else fails, and sets the traits of the setup to those that the defect needs.
/// Collects any files that the subject makes of the case.
void try_other_setups(Harness& harness, Counterexample& found);

/// `found`, with those files alone.
Counterexample with_attachments(Harness& harness, Counterexample found);

}  // namespace tensorlaws::detail
