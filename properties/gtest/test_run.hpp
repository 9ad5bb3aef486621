#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "runner/search/search.hpp"

// What a suite and a kernel check share: running a law, or a replay, from inside a test.
namespace tensorlaws::detail {

struct TestOutcome {
  /// The report of each failure. Empty if there was none.
  std::string failures = {};
  /// Why it did not pass, though nothing failed.
  std::optional<std::string> skipped = {};
};

/// What lasts from one law to the next, for one subject.
struct RunMemory {
  bool has_printed_notes = false;
  std::optional<Known> known;
  /// Each signature is shrunk once. These are the lines that point to its report.
  std::map<Signature, std::string> reported;
  /// Looked into once a law falls short.
  std::optional<bool> some_law_holds;
};

/// A target whose worker is this binary, running the current test again with `brief`.
/// `replay_filter` picks the test that replays a file.
Target target_in_this_test(std::string name, std::shared_ptr<Subject> subject,
                           const std::string& brief, const std::string& replay_filter);

/// "Suite.Test", or empty outside a test.
std::string current_test_name();

/// Checks one law, or replays the file that the environment names. Prints what was covered.
/// A bad setting or file is a failure, and so is a subject on which none of `laws` can pass.
TestOutcome run_in_test(Target target, const Laws& laws, std::size_t law, RunMemory& memory,
                        const Settings& defaults = {});

}  // namespace tensorlaws::detail
