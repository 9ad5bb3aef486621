#include "runner/search/law_test.hpp"

#include <algorithm>
#include <filesystem>
#include <sstream>
#include <string>
#include <utility>

#include <fmt/format.h>

#include "runner/explain/report.hpp"
#include "runner/search/counts.hpp"
#include "runner/search/replay.hpp"
#include "runner/search/saved_report.hpp"
#include "runner/support/text.hpp"

namespace tensorlaws::detail {
namespace {

/// A test cannot share a time with the others, as the laws of a `check` do.
constexpr Int compiled_cases_in_a_test = 20;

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

}  // namespace

std::string coverage_lines(const LawResult& result, const Settings& settings) {
  std::string shares;
  for (const auto& [name, count] : result.coverage) {
    shares += fmt::format("{}{} {}", shares.empty() ? "" : ", ", name, share_of(result, name));
  }
  const std::string text = fmt::format("seed {}: {}{}{}\n{}", settings.seed, counts_of(result),
                                       shares.empty() ? "" : "; ", shares, skips_and_known(result));
  return indented(text, "             ");
}

TestOutcome replay_in_test(Harness& harness, const std::filesystem::path& file, std::ostream& out) {
  std::ostringstream text;
  const ReplayTally tally = replay_files(harness, {&file, 1}, text);
  if (tally.failed > 0) return {text.str()};
  if (tally.passed == 0) return {.skipped = text.str()};
  out << text.str();
  return {};
}

TestOutcome check_in_test(Harness& harness, const Laws& laws, std::size_t law, RunMemory& memory,
                          std::ostream& out) {
  if (!std::exchange(memory.has_printed_notes, true)) {
    for (const std::string& note : harness.declaration().notes) out << printable(note) << '\n';
  }
  if (auto obstacle = laws[law].obstacle(harness.scope())) {
    memory.results[law].obstacle = obstacle;
    return {.skipped = std::move(obstacle)};
  }
  if (!memory.known) {
    const Known& known = memory.known.emplace(harness);
    for (const auto* notes : {&known.stale(), &known.wide()}) {
      for (const std::string& note : *notes) out << note << '\n';
    }
  }
  UnshrunkFiles files;
  const auto keep = [&](const Sighting& sighting) {
    if (memory.reported.contains(sighting.diagnosis.signature)) return;
    if (const auto report = files.keep(harness, laws, sighting); report && report->file) {
      out << fmt::format("             {}; kept until it is shrunk in {}",
                         to_string(sighting.diagnosis.signature), printable(report->file->string()))
          << std::endl;
    }
  };
  TestOutcome outcome;
  LawResult result;
  try {
    Search(harness, laws, *memory.known, {.sighted = keep})
        .run_apart(law, 0,
                   is_paced(harness) ? share_of_cases(harness, laws[law], compiled_cases_in_a_test)
                                     : harness.settings().cases,
                   result);
    memory.results[law] = result;
  } catch (const UsageError& error) {
    outcome.failures = "tensorlaws: the law was cut short: " + indented(error.what(), "");
  }
  out << coverage_lines(result, harness.settings()) << std::flush;

  for (const Sighting& sighting : result.sightings.all()) {
    const Signature& signature = sighting.diagnosis.signature;
    const auto [entry, is_new] = memory.reported.emplace(
        signature, fmt::format("{}: the same fault as in {}, where it is shrunk and saved.\n",
                               to_string(signature), laws[law].name));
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

}  // namespace tensorlaws::detail
