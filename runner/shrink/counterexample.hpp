#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "runner/cases/case_file.hpp"
#include "runner/search/law_result.hpp"

namespace tensorlaws::detail {

/// Its diagnosis is of the shrunk case, with only the traits that the drawn case had too.
struct Counterexample : FailedCase {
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
  /// Where the case is from, if no law drew it.
  std::string origin = {};
  /// What its file needs in order to serve as a known finding.
  std::optional<SavedFailure> record = {};

  /// The label of the failure: the most that any of its steps demands.
  RequestKind request_kind() const {
    return failure ? request_kind_of(trials.back()) : diagnosis.request_kind;
  }
};

/// For a failure that was met outside the cases of a law.
Counterexample counterexample_of(std::vector<Trial> trials, const Failure& failure,
                                 Diagnosis diagnosis, std::string origin);

/// How often a replay runs a case that has not been seen to fail alone.
inline constexpr Int repeats_while_in_doubt = 100;

/// Enough runs that a replay is all but sure to show a flaky failure, within a few seconds.
Int repeats_for(const Counterexample& found);

}  // namespace tensorlaws::detail
