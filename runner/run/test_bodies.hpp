#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <ostream>
#include <string>

#include "runner/findings/new_findings.hpp"
#include "runner/search/replay.hpp"
#include "runner/search/search.hpp"

// One law, or one replay, as one test of any test runner. What is worth reading goes to `out`.

namespace tensorlaws::detail {

struct TestOutcome {
  /// The report of each failure. Empty if there was none.
  std::string failures = {};
  /// Why it did not pass, though nothing failed.
  std::optional<std::string> skipped = {};
  /// For a known finding that holds, its title.
  std::optional<std::string> known = {};
};

/// What lasts from one law to the next, for one subject.
struct RunMemory {
  bool has_printed_notes = false;
  /// For recording a failure, where the run has chosen only some.
  const Laws* every_law = nullptr;
  std::optional<FindingFiles> findings;
  /// Each cause is shrunk once, under the first law that meets it.
  std::unique_ptr<NewFindings> new_findings;
  /// Looked into once a law falls short.
  std::optional<bool> some_law_holds;
  /// For each type or option that a law saw only declined, whether any law judges it.
  std::map<std::string, bool> is_ever_judged;
  /// Of each law that has been checked, by its number.
  std::map<std::size_t, LawResult> results;
  Scope scope;
  SearchMemory search;
};

/// In place of a count of cases. A law goes on past its `share` only until it has judged enough.
struct TimeAllowed {
  Seconds share{};
  Seconds most{};
};

/// The law fails too if none of `laws` can pass.
TestOutcome check_in_test(Harness& harness, const Laws& laws, std::size_t law, RunMemory& memory,
                          std::ostream& out, std::optional<TimeAllowed> time = {});

/// The known finding in `file`. It passes once it is mended, unless the run is strict.
TestOutcome finding_in_test(Harness& harness, const Laws& laws, const std::filesystem::path& file,
                            RunMemory& memory, std::ostream& out);

/// Shrinks and records the files that the settings name for a replay.
TestOutcome shrink_in_test(Harness& harness, const Laws& every_law, std::ostream& out);

/// A saved failure that is skipped fails the test, unless `watcher` is there to answer for it.
TestOutcome replay_in_test(Harness& harness, const std::filesystem::path& file, std::ostream& out,
                           const ReplayWatcher& watcher = {});

}  // namespace tensorlaws::detail
