#pragma once

#include "runner/search/search.hpp"
#include "runner/shrink/counterexample.hpp"

namespace tensorlaws::detail {

/// The case of `failed` as it was drawn, after those before it unless it fails alone.
Counterexample unshrunk(const Harness& harness, const Laws& laws, const FailedCase& failed);

/// Reproduces `whole` in a fresh process, and shrinks it: never into a case that `known`
/// excuses, or one that demands more. That takes at most 20 seconds, or 120 on a slow compiler, and
/// less once the harness is to stop. If the subject can no longer be run, the case stays unshrunk.
Counterexample shrink(Harness& harness, const KnownFindings& known, const Counterexample& whole);

/// `found`, or the shrunk case that gives the same wrong result through plainer operations.
Counterexample in_plainest_terms(Harness& harness, const KnownFindings& known,
                                 Counterexample found);

}  // namespace tensorlaws::detail
