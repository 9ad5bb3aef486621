#include "properties/gtest/test_run.hpp"

#include <iostream>
#include <sstream>

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "runner/isolation/wire.hpp"
#include "runner/support/text.hpp"

namespace tensorlaws::detail {
namespace {

/// ctest takes any test that prints GoogleTest's mark for a skipped one, whatever its exit status.
TestOutcome without_marks(TestOutcome outcome) {
  constexpr std::string_view mark = "[  SKIPPED ]";
  for (std::size_t at = 0; (at = outcome.failures.find(mark, at)) != std::string::npos;)
    outcome.failures.replace(at, mark.size(), "[  skipped ]");
  return outcome;
}

}  // namespace

std::string current_test_name() {
  const testing::TestInfo* test = testing::UnitTest::GetInstance()->current_test_info();
  return test ? fmt::format("{}.{}", test->test_suite_name(), test->name()) : "";
}

Target target_in_this_test(std::string name, std::shared_ptr<Subject> subject,
                           const std::string& brief, const std::string& replay_filter) {
  Target target{std::move(name), std::move(subject)};
  target.replay_before = "TENSORLAWS_REPLAY=";
  target.replay_after = fmt::format(
      " {} --gtest_filter={}", shell_word(std::filesystem::read_symlink("/proc/self/exe").string()),
      shell_word(replay_filter));
  if (current_test_name().empty()) return target;

  // The user's own flags stay, since their `main` may need them.
  std::vector<std::string> arguments = own_arguments();
  std::erase_if(arguments, [](const std::string& word) { return word.starts_with("--gtest_"); });
  arguments.insert(arguments.begin() + 1,
                   {"--gtest_filter=" + current_test_name(), "--gtest_also_run_disabled_tests"});
  target.command = {own_program(), arguments, {fmt::format("{}={}", wire::worker_variable, brief)}};
  return target;
}

TestOutcome check_or_replay(Harness& harness, const Laws& laws, std::size_t law,
                            RunMemory& memory) {
  const auto& file = harness.settings().replay;
  return file ? replay_in_test(harness, *file, std::cout)
              : check_in_test(harness, laws, law, memory, std::cout);
}

TestOutcome run_in_test(Target target, const Settings& defaults,
                        const std::function<TestOutcome(Harness&)>& test) {
  try {
    Harness harness(std::move(target), settings_from_environment(defaults));
    return without_marks(test(harness));
  } catch (const std::exception& error) {
    return without_marks({"tensorlaws: " + indented(error.what(), "")});
  }
}

}  // namespace tensorlaws::detail
