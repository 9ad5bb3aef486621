#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runner/findings/finding_files.hpp"
#include "runner/shrink/saved_report.hpp"

namespace tensorlaws::detail {

struct ReportedFailure {
  Diagnosis diagnosis;
  RequestKind request_kind = RequestKind::everyday;
  Int case_index = 0;
  bool shrunk = false;
  bool partly_shrunk = false;
  bool flaky = false;
  bool recorded = false;
  std::vector<std::string> laws;
  Report report;
};

/// What a `check` has found so far.
struct RunRecord {
  /// One for each law.
  std::vector<LawResult> results;
  std::vector<ReportedFailure> failures = {};
  /// Why the run did not come to its end, if so.
  std::optional<std::string> cut_short = {};
};

}  // namespace tensorlaws::detail
