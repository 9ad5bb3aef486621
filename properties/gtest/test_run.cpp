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

/// ctest runs each law in a process of its own, so one that falls short has to ask about the
/// others.
bool some_law_gets_a_verdict(Harness& harness, const Laws& laws, std::size_t except,
                             const Known& known) {
  constexpr Int cases = 100;
  Search search(harness, laws, known);
  for (std::size_t law = 0; law < laws.size(); ++law) {
    LawResult result;
    if (law != except) search.run_apart(law, 0, std::min(cases, harness.settings().cases), result);
    if (!result.shortfall()) return true;
  }
  return false;
}

TestOutcome outcome_of_shortfall(Harness& harness, const Laws& laws, std::size_t law,
                                 const LawResult& result, RunMemory& memory) {
  const std::string why = printable(result.shortfall().value());
  if (harness.settings().strict && result.sent() > 0)
    return {
        fmt::format("tensorlaws: the law did not pass, and TENSORLAWS_STRICT is set: {}\n", why)};
  if (!memory.some_law_holds)
    memory.some_law_holds = some_law_gets_a_verdict(harness, laws, law, memory.known.value());
  if (!*memory.some_law_holds)
    return {fmt::format("tensorlaws: no law passes, so too little was checked. Here {}\n", why)};
  return {.skipped = why};
}

TestOutcome check_in_test(Harness& harness, const Laws& laws, std::size_t law, RunMemory& memory) {
  if (!std::exchange(memory.has_printed_notes, true)) {
    for (const std::string& note : harness.declaration().notes)
      std::cout << printable(note) << '\n';
  }
  if (auto obstacle = laws[law].obstacle(harness.scope())) return {.skipped = std::move(obstacle)};
  if (!memory.known) {
    const Known& known = memory.known.emplace(harness);
    for (const auto* notes : {&known.stale(), &known.wide()}) {
      for (const std::string& note : *notes) std::cout << note << '\n';
    }
  }
  UnshrunkFiles files;
  const auto keep = [&](const Sighting& sighting) {
    if (memory.reported.contains(sighting.diagnosis.signature)) return;
    if (const auto report = files.keep(harness, laws, sighting); report && report->file) {
      std::cout << fmt::format("             {}; kept until it is shrunk in {}",
                               to_string(sighting.diagnosis.signature),
                               printable(report->file->string()))
                << std::endl;
    }
  };
  TestOutcome outcome;
  LawResult result;
  try {
    Search(harness, laws, *memory.known, {.sighted = keep})
        .run_apart(law, 0, harness.settings().cases, result);
  } catch (const UsageError& error) {
    outcome.failures = "tensorlaws: the law was cut short: " + indented(error.what(), "");
  }
  print_coverage(result, harness.settings());

  for (const Sighting& sighting : result.sightings.all()) {
    const Signature& signature = sighting.diagnosis.signature;
    const auto [entry, is_new] = memory.reported.emplace(
        signature, fmt::format("{}: the same fault as in {}, where it is shrunk and saved.\n",
                               to_string(signature), current_test_name()));
    if (!is_new) {
      outcome.failures += entry->second;
      continue;
    }
    const Report report =
        save_and_report(shrink(harness, laws, *memory.known, sighting), laws[law], harness);
    files.supersede(signature, report);
    outcome.failures += report.text;
  }
  if (outcome.failures.empty() && result.shortfall())
    return outcome_of_shortfall(harness, laws, law, result, memory);
  return outcome;
}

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

TestOutcome run_in_test(Target target, const Laws& laws, std::size_t law, RunMemory& memory,
                        const Settings& defaults) {
  try {
    Harness harness(std::move(target), settings_from_environment(defaults));
    const auto& file = harness.settings().replay;
    return without_marks(file ? replay_in_test(harness, *file)
                              : check_in_test(harness, laws, law, memory));
  } catch (const std::exception& error) {
    return without_marks({"tensorlaws: " + indented(error.what(), "")});
  }
}

}  // namespace tensorlaws::detail
