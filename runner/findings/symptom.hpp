#pragma once

#include <set>
#include <span>
#include <string>

#include "runner/search/replay.hpp"

// How a saved failure shows today, and whether that is how it was recorded.
namespace tensorlaws::detail {

struct Symptom {
  std::vector<Trial> trials;
  /// On the last case. The rest is set if that failed.
  Verdict verdict;
  Diagnosis diagnosis = {};
  std::set<std::string> gave = {};
};

/// Replays `cases` in order, in the process in hand.
Symptom symptom_of(Harness& harness, std::span<const Case> cases, Terms terms = {});

/// What all of `symptoms`, which failed, agree on. Stray memory differs from one to the next.
SavedFailure agreed_by(std::span<const Symptom> symptoms);

bool is_as_recorded(const Symptom& symptom, const SavedFailure& saved);

}  // namespace tensorlaws::detail
