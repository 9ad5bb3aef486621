#pragma once

#include <set>
#include <span>
#include <string>

#include "runner/search/replay.hpp"

// How a saved failure shows today, and whether that is how it was recorded.
namespace tensorlaws::detail {

struct Showing {
  std::vector<Trial> trials;
  /// On the last case. The rest is set if that failed.
  Verdict verdict;
  Diagnosis diagnosis = {};
  std::set<std::string> gave = {};
};

/// Replays `cases` in order, in the process in hand.
Showing showing_of(Harness& harness, std::span<const Case> cases, Terms terms = {});

/// What all of `showings`, which failed, agree on. Stray memory differs from one to the next.
Finding agreed_by(std::span<const Showing> showings);

bool is_as_recorded(const Showing& showing, const Finding& finding);

}  // namespace tensorlaws::detail
