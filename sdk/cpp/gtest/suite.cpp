#include <tensorlaws/gtest/suite.hpp>

#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <utility>

#include "properties/laws.hpp"
#include "runner/run/summary.hpp"
#include "sdk/cpp/gtest/child_side.hpp"
#include "sdk/cpp/gtest/parent_side.hpp"

namespace tensorlaws::detail {
namespace {

struct Suite {
  std::string name;
  std::shared_ptr<Subject> subject;
  const char* file;
  int line;
  Settings defaults;
  RunMemory memory = {};
  bool has_replayed = false;
};

class LawTest : public testing::Test {
 public:
  LawTest(std::shared_ptr<Suite> suite, std::size_t law) : suite_(std::move(suite)), law_(law) {}

  void TestBody() override {
    Suite& suite = *suite_;
    if (brief_for_this_test()) serve_in_test(*suite.subject);
    if (is_replay() && std::exchange(suite.has_replayed, true))
      GTEST_SKIP() << "the file was replayed, and no law runs";
    const TestOutcome outcome = run_in_test(
        target_in_this_test(suite.name, suite.subject, "", suite.name + ".replay"), suite.defaults,
        [&](Harness& harness) { return check_or_replay(harness, all_laws(), law_, suite.memory); });
    if (!outcome.failures.empty()) GTEST_FAIL_AT(suite.file, suite.line) << outcome.failures;
    if (outcome.skipped && outcome.failures.empty()) GTEST_SKIP() << *outcome.skipped;
  }

 private:
  std::shared_ptr<Suite> suite_;
  std::size_t law_;
};

/// Ends a run of several laws as the tool does.
class SuiteSummary : public testing::EmptyTestEventListener {
 public:
  explicit SuiteSummary(std::shared_ptr<Suite> suite) : suite_(std::move(suite)) {}

  void OnTestIterationStart(const testing::UnitTest& /*tests*/, int /*iteration*/) override {
    suite_->memory = {};
    suite_->has_replayed = false;
  }

  /// A law that is run alone, as ctest does it, may be skipped. Several that a filter chose may
  /// not.
  void OnTestEnd(const testing::TestInfo& /*test*/) override {
    const testing::UnitTest& tests = *testing::UnitTest::GetInstance();
    if (suite_->memory.results.size() > 1 && !std::getenv("GTEST_TOTAL_SHARDS") &&
        tests.skipped_test_count() == tests.test_to_run_count() && is_last_test())
      ADD_FAILURE() << "tensorlaws: no law that the filter chose has passed";
  }

  void OnTestProgramEnd(const testing::UnitTest& /*tests*/) override {
    std::vector<LawResult> results;
    for (const auto& [law, result] : suite_->memory.results) results.push_back(result);
    if (results.size() < 2) return;
    std::cout << "\nSummary of " << suite_->name << '\n'
              << never_checked_lines(total_of(results), suite_->memory.scope)
              << closing_lines(results) << std::flush;
  }

 private:
  std::shared_ptr<Suite> suite_;
};

}  // namespace

bool register_suite(const char* name, std::shared_ptr<Subject> subject, const char* file, int line,
                    std::optional<Int> default_cases) {
  const Settings defaults{.cases = default_cases.value_or(Settings().cases)};
  const auto suite = std::make_shared<Suite>(Suite{name, std::move(subject), file, line, defaults});
  const auto add = [&](const std::string& test, std::size_t law) {
    // As a plain `Test`, so that a `TEST` of the user's may have the same suite name.
    testing::RegisterTest(name, test.c_str(), nullptr, nullptr, file, line,
                          [=]() -> testing::Test* { return new LawTest(suite, law); });
  };
  // ctest keeps a listing for later runs, which may not be replays.
  const bool is_listing = std::ranges::count(own_arguments(), "--gtest_list_tests") > 0;
  if (is_replay() && !is_listing) {
    add("replay", 0);
    // ctest asks for a law by name. That test must replay the file: to match none would be to pass.
    const auto is_filter = [](const std::string& word) {
      return word.starts_with("--gtest_filter");
    };
    if (std::ranges::none_of(own_arguments(), is_filter) && !std::getenv("GTEST_FILTER"))
      return true;
  }
  for (std::size_t law = 0; law < all_laws().size(); ++law) add(all_laws()[law].name, law);
  testing::UnitTest::GetInstance()->listeners().Append(new SuiteSummary(suite));
  return true;
}

}  // namespace tensorlaws::detail
