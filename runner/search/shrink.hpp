#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runner/search/search.hpp"

namespace tensorlaws::detail {

struct Counterexample {
  /// Its diagnosis is of the shrunk case, with only the traits that the drawn case had too.
  Sighting sighting;
  /// The last one fails, in a fresh process that has run the others before it.
  std::vector<Trial> trials;
  /// None if it was not run again, or did not fail again.
  std::optional<Failure> failure = {};
  /// For a flaky failure, about how many runs it takes to show once. Otherwise 0.
  Int runs_per_failure = 0;
  /// The time for shrinking ran out, so the case may have much that the failure does not need.
  bool is_partly_shrunk = false;
  /// Sentences on how it fares when something is changed, such as its element type.
  std::vector<std::string> notes = {};
  /// The contents of the files that the subject made of it, by name.
  std::map<std::string, std::string> attachments = {};

  /// The label of the failure: the most that any of its steps demands.
  Demand demand() const { return failure ? demand_of(trials.back()) : sighting.diagnosis.demand; }
};

/// The case of `sighting` as it was drawn, after those before it unless it fails alone.
Counterexample unshrunk(const Harness& harness, const Laws& laws, const Sighting& sighting);

/// Reproduces `sighting` in a fresh process, and shrinks it: never into a case that `known`
/// excuses, or one that demands more. That takes at most 20 seconds, or 120 on a slow compiler, and
/// less once the harness is to stop. If the subject can no longer be run, the case stays unshrunk.
Counterexample shrink(Harness& harness, const Laws& laws, const Known& known,
                      const Sighting& sighting);

}  // namespace tensorlaws::detail
