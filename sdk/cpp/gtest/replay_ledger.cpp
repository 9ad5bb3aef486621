#include "sdk/cpp/gtest/replay_ledger.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <gtest/gtest.h>

#include "runner/search/replay.hpp"
#include "runner/support/text.hpp"

namespace tensorlaws::detail {
namespace {

struct Entry {
  /// The suite or test that saved it.
  std::string owner;
  bool is_failure = false;
  std::set<std::string> judged_by = {};
  /// With the reason.
  std::map<std::string, std::string> skipped_by = {};
};

/// By the place of the case.
std::map<std::string, Entry>& ledger() {
  static std::map<std::string, Entry> entries;
  return entries;
}

const std::string& owner_of(const Case& one) { return one.kernel ? one.kernel->test : one.subject; }

/// Whether this program has a suite or a test of that name, and whether this run includes it.
std::optional<bool> is_run(const std::string& name) {
  const testing::UnitTest& program = *testing::UnitTest::GetInstance();
  for (int s = 0; s < program.total_test_suite_count(); ++s) {
    const testing::TestSuite& suite = *program.GetTestSuite(s);
    if (suite.name() == name) return suite.should_run();
    for (int t = 0; t < suite.total_test_count(); ++t) {
      const testing::TestInfo& test = *suite.GetTestInfo(t);
      if (std::string(suite.name()) + '.' + test.name() == name) return test.should_run();
    }
  }
  return std::nullopt;
}

/// A test may skip itself before it comes to its check.
void note_cases_of_silent_tests() {
  try {
    const Settings settings = settings_from_environment();
    if (settings.shrinks) return;
    for (const std::filesystem::path& file : case_files_in(settings.replay.value())) {
      if (file == "-") continue;
      read_cases(file, settings.max_replayed_cells, [](const Case& one) {
        if (owner_of(one).find('.') != std::string::npos && is_run(owner_of(one)) == true)
          ledger().try_emplace(one.place, Entry{owner_of(one), one.failure.has_value()});
      });
    }
  } catch (const UsageError&) {
    // Each test that replays the file has failed with this.
    return;
  }
}

}  // namespace

void note_replay(const std::string& by, const Case& one,
                 const std::optional<std::string>& skipped) {
  Entry& entry = ledger()[one.place];
  entry.owner = owner_of(one);
  entry.is_failure = one.failure.has_value();
  if (skipped) {
    entry.skipped_by[by] = *skipped;
  } else {
    entry.judged_by.insert(by);
  }
}

std::optional<std::string> shortfall_of_replay() {
  note_cases_of_silent_tests();
  const bool any_was_judged = std::ranges::any_of(
      ledger(), [](const auto& placed) { return !placed.second.judged_by.empty(); });
  for (const auto& [place, entry] : ledger()) {
    const std::optional<bool> owner_ran = is_run(entry.owner);
    const bool is_judged =
        owner_ran ? entry.judged_by.contains(entry.owner) : !entry.judged_by.empty();
    if (is_judged || owner_ran == false) continue;
    const auto own = entry.skipped_by.find(entry.owner);
    const std::string reason = own != entry.skipped_by.end() ? own->second
                               : owner_ran                   ? entry.owner + " made no check"
                                                             : entry.skipped_by.begin()->second;
    if (entry.is_failure) return unjudged_failure(place, reason);
    if (!any_was_judged) return "the replay skipped every case: " + printable(reason);
  }
  return std::nullopt;
}

}  // namespace tensorlaws::detail
