#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <ostream>
#include <string>

#include "runner/search/search.hpp"

// One law, or one replay, as one test of any test runner. What is worth reading goes to `out`.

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
  /// Of each law that has been checked, by its number.
  std::map<std::size_t, LawResult> results;
};

/// The law fails too if none of `laws` can pass.
TestOutcome check_in_test(Harness& harness, const Laws& laws, std::size_t law, RunMemory& memory,
                          std::ostream& out);

TestOutcome replay_in_test(Harness& harness, const std::filesystem::path& file, std::ostream& out);

/// The counts and coverage of a law, indented to stand below the name of its test.
std::string coverage_lines(const LawResult& result, const Settings& settings);

}  // namespace tensorlaws::detail
