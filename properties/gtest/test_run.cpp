#include "properties/gtest/test_run.hpp"

#include <iostream>
#include <sstream>

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "runner/explain/report.hpp"
#include "runner/isolation/wire.hpp"
#include "runner/search/counts.hpp"
#include "runner/search/replay.hpp"
#include "runner/search/saved_report.hpp"
#include "runner/support/text.hpp"

namespace tensorlaws::detail {
namespace {

TestOutcome replay_in_test(Harness& harness, const std::filesystem::path& file) {
  std::ostringstream text;
  const ReplayTally tally = replay_files(harness, {&file, 1}, text);
  if (tally.failed > 0) return {text.str()};
  if (tally.passed == 0) return {.skipped = text.str()};
  std::cout << text.str();
  return {};
}

void print_coverage(const LawResult& result, const Settings& settings) {
  std::string shares;
  for (const auto& [name, count] : result.coverage) {
    shares += fmt::format("{}{} {}", shares.empty() ? "" : ", ", name, share_of(result, name));
  }
  const std::string text = fmt::format("seed {}: {}{}{}\n{}", settings.seed, counts_of(result),
                                       shares.empty() ? "" : "; ", shares, skips_and_known(result));
  std::cout << indented(text, "             ") << std::flush;
}

TestOutcome check_in_test(Harness& harness, const Laws& laws, std::size_t law, RunMemory& memory) {
  if (auto obstacle = laws[law].obstacle(harness.scope())) return {.skipped = std::move(obstacle)};
  if (!memory.known) {
    for (const std::string& note : harness.declaration().notes)
      std::cout << printable(note) << '\n';
    for (const std::string& note : memory.known.emplace(harness).stale()) std::cout << note << '\n';
  }
  const LawResult result = Search(harness, laws, *memory.known).check(law);
  print_coverage(result, harness.settings());

  TestOutcome outcome;
  for (const Sighting& sighting : result.sightings) {
    const auto [entry, is_new] = memory.reported.emplace(
        sighting.signature,
        fmt::format("{}: the same fault as in {}, where it is shrunk and saved.\n",
                    to_string(sighting.signature), current_test_name()));
    outcome.failures +=
        is_new ? save_and_report(shrink(harness, laws, sighting), laws[law], harness).text
               : entry->second;
  }
  if (result.failed + result.passed == 0) {
    outcome.skipped =
        result.run() == 0 ? "every case was skipped" : "every case that ran met a known finding";
  }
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
  target.command = {
      "/proc/self/exe", arguments, {fmt::format("{}={}", wire::worker_variable, brief)}};
  return target;
}

TestOutcome run_in_test(Target target, const Laws& laws, std::size_t law, RunMemory& memory,
                        const Settings& defaults) {
  try {
    Harness harness(std::move(target), settings_from_environment(defaults));
    const auto& file = harness.settings().replay;
    return file ? replay_in_test(harness, *file) : check_in_test(harness, laws, law, memory);
  } catch (const std::exception& error) {
    return {"tensorlaws: " + indented(error.what(), "")};
  }
}

}  // namespace tensorlaws::detail
