#include "sdk/cpp/gtest/parent_side.hpp"

#include <cstdlib>
#include <functional>
#include <iostream>

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "runner/isolation/serve.hpp"
#include "runner/isolation/wire.hpp"
#include "runner/support/text.hpp"
#include "sdk/cpp/gtest/child_side.hpp"
#include "sdk/cpp/gtest/replay_ledger.hpp"

namespace tensorlaws::detail {
namespace {

/// ctest takes any test that prints GoogleTest's mark for a skipped one, whatever its exit status.
TestOutcome without_marks(TestOutcome outcome) {
  constexpr std::string_view mark = "[  SKIPPED ]";
  for (std::size_t at = 0; (at = outcome.failures.find(mark, at)) != std::string::npos;)
    outcome.failures.replace(at, mark.size(), "[  skipped ]");
  return outcome;
}

/// A child's brief is the name of its test, a newline, and the rest.
std::string_view test_to_serve() {
  const std::string_view brief = child_brief().value();
  return brief.substr(0, brief.find('\n'));
}

/// What concerns the whole program, and no one test.
class ProgramListener : public testing::EmptyTestEventListener {
  void OnTestIterationStart(const testing::UnitTest& /*tests*/, int /*iteration*/) override {
    redraw_random_seed();
  }

  void OnTestStart(const testing::TestInfo& /*test*/) override {
    // A `main` of the user's may have replaced the filter that a child is given.
    if (child_brief() && current_test_name() != test_to_serve()) GTEST_SKIP();
  }

  void OnTestEnd(const testing::TestInfo& /*test*/) override {
    if (child_brief() || !is_replay() || !is_last_test()) return;
    if (const auto why = shortfall_of_replay())
      ADD_FAILURE() << without_marks({"tensorlaws: " + *why}).failures;
  }

  void OnTestProgramEnd(const testing::UnitTest& tests) override {
    if (child_brief()) end_child();
    // With no test to fail, only the exit status is left. A shard may well be empty.
    if (!is_replay() || tests.test_to_run_count() > 0 || std::getenv("GTEST_TOTAL_SHARDS")) return;
    std::cout << "tensorlaws: no test matches the filter, so nothing was replayed" << std::endl;
    std::_Exit(1);
  }
};

[[maybe_unused]] const bool is_listening = [] {
  testing::UnitTest::GetInstance()->listeners().Append(new ProgramListener);
  return true;
}();

}  // namespace

bool is_last_test() {
  const testing::UnitTest& program = *testing::UnitTest::GetInstance();
  for (int s = 0; s < program.total_test_suite_count(); ++s) {
    const testing::TestSuite& suite = *program.GetTestSuite(s);
    for (int t = 0; t < suite.total_test_count(); ++t) {
      const testing::TestInfo* test = suite.GetTestInfo(t);
      if (test->should_run() && test != program.current_test_info() &&
          test->result()->start_timestamp() == 0)
        return false;
    }
  }
  return true;
}

bool is_replay() {
  const char* file = std::getenv("TENSORLAWS_REPLAY");
  return file != nullptr && *file != '\0';
}

std::optional<std::string_view> brief_for_this_test() {
  if (!child_brief() || current_test_name() != test_to_serve()) return std::nullopt;
  return std::string_view(*child_brief()).substr(test_to_serve().size() + 1);
}

std::string current_test_name() {
  const testing::TestInfo* test = testing::UnitTest::GetInstance()->current_test_info();
  return test ? fmt::format("{}.{}", test->test_suite_name(), test->name()) : "";
}

Target target_in_this_test(std::string name, std::shared_ptr<Subject> subject,
                           const std::string& brief, const std::string& replay_filter) {
  Target target{std::move(name), std::move(subject)};
  target.replay_before = "TENSORLAWS_REPLAY=";
  target.shrink_before = "TENSORLAWS_SHRINK=1 " + target.replay_before;
  target.replay_after = fmt::format(
      " {} --gtest_filter={}", shell_word(std::filesystem::read_symlink("/proc/self/exe").string()),
      shell_word(replay_filter));
  if (current_test_name().empty()) return target;

  // The user's own flags stay, since their `main` may need them.
  std::vector<std::string> arguments = own_arguments();
  std::erase_if(arguments, [](const std::string& word) { return word.starts_with("--gtest_"); });
  arguments.insert(arguments.begin() + 1,
                   {"--gtest_filter=" + current_test_name(), "--gtest_also_run_disabled_tests"});
  target.command = {own_program(),
                    arguments,
                    {fmt::format("{}={}\n{}", wire::child_variable, current_test_name(), brief)}};
  return target;
}

TestOutcome check_or_replay(Harness& harness, const Laws& laws, std::size_t law,
                            RunMemory& memory) {
  if (harness.settings().shrinks) return shrink_in_test(harness, laws, std::cout);
  const auto& file = harness.settings().replay;
  return file ? replay_in_test(harness, *file, std::cout,
                               std::bind_front(note_replay, harness.target().name))
              : check_in_test(harness, laws, law, memory, std::cout);
}

TestOutcome run_in_test(Target target, const Settings& defaults,
                        const std::function<TestOutcome(Harness&)>& test) {
  try {
    Harness harness(std::move(target), settings_from_environment(defaults));
    TestOutcome outcome = test(harness);
    outcome.failures += harness.finish();
    return without_marks(std::move(outcome));
  } catch (const std::exception& error) {
    return without_marks({"tensorlaws: " + indented(error.what(), "")});
  }
}

}  // namespace tensorlaws::detail
