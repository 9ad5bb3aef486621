#pragma once

#include <span>
#include <vector>

#include "runner/findings/survey.hpp"

namespace tensorlaws::detail {

/// Gives `found` its `record`, unless it no longer fails or the harness is to stop. `seen` are the
/// failures of the run so far. Gives the probes that failed in its operation, perhaps by other
/// defects.
std::vector<Probe> record_finding(Harness& harness, const Laws& laws, const KnownFindings& known,
                                  std::span<const FailedCase> seen, Counterexample& found);

}  // namespace tensorlaws::detail
