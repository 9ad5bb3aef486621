#include "runner/run/test_bodies.hpp"

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <functional>
#include <memory>
#include <set>
#include <sstream>
#include <string>
#include <utility>

#include <fmt/format.h>

#include "runner/explain/report.hpp"
#include "runner/findings/shrink_files.hpp"
#include "runner/run/counts.hpp"
#include "runner/run/summary.hpp"
#include "runner/search/enough_checked.hpp"
#include "runner/shrink/saved_report.hpp"
#include "runner/support/text.hpp"

namespace tensorlaws::detail {
namespace {

/// A test stands alone, so even on a slow subject it gets enough cases to judge its operation.
Int cases_in_a_test(const Harness& harness, const Law& law) {
  if (!is_paced(harness)) return share_of_cases(harness, law, harness.settings().cases);
  const Int declared = harness.declaration().default_cases.value_or(0);
  return share_of_cases(harness, law, std::max(declared, enough_cases));
}

/// ctest runs each law in a process of its own, so one that falls short has to ask about the
/// others. Throws a `UsageError` if that meets a failure, since a filter may have left its law out.
bool some_other_law(Harness& harness, const Laws& laws, std::size_t except, RunMemory& memory,
                    const std::function<bool(const LawResult&)>& holds) {
  // To refuse well does not make up for declining the valid requests.
  const bool needs_valid_requests =
      !laws[except].is_about_refusals && memory.results[except].known_cases() == 0;
  const KnownFindings none;
  Search search(harness, laws, memory.findings ? memory.findings->known : none, {}, &memory.search);
  for (std::size_t law = 0; law < laws.size(); ++law) {
    if (law == except || laws[law].is_huge() != laws[except].is_huge() ||
        (laws[law].is_about_refusals && needs_valid_requests))
      continue;
    const Int cases = cases_in_a_test(harness, laws[law]);
    const Int sample = std::min<Int>(cases, 100);
    LawResult result;
    search.run_apart(law, 0, sample, result);
    if (holds(result) && !result.obstacle) search.run(law, sample, cases, result);
    if (result.failed > 0) {
      throw UsageError(fmt::format(
          "{} fell short, so {} was tried, and failed as \"{}\". Run that.", laws[except].name,
          laws[law].name, to_string(result.plainest.all().front().diagnosis.signature)));
    }
    if (holds(result)) return true;
  }
  return false;
}

TestOutcome outcome_of_shortfall(Harness& harness, const Laws& laws, std::size_t law,
                                 const LawResult& result, RunMemory& memory) {
  const std::string why = printable(result.shortfall().value());
  const Settings& settings = harness.settings();
  if (settings.huge && result.has_run_short) return {fmt::format("tensorlaws: {}\n", why)};
  if (settings.strict && result.sent() > 0 && (settings.huge || !laws[law].is_huge()))
    return {
        fmt::format("tensorlaws: the law did not pass, and TENSORLAWS_STRICT is set: {}\n", why)};
  const auto could_run = [&](const Law& other) { return !other.obstacle(harness.scope()); };
  if (result.obstacle && std::ranges::any_of(laws, could_run)) return {.skipped = why};
  // The other laws answer for whether anything was checked.
  if (laws[law].is_huge() && !std::ranges::all_of(laws, &Law::is_huge)) return {.skipped = why};
  if (!memory.some_law_holds) {
    memory.some_law_holds = some_other_law(
        harness, laws, law, memory, [](const LawResult& other) { return !other.shortfall(); });
  }
  if (!*memory.some_law_holds)
    return {fmt::format("tensorlaws: no law passes, so too little was checked. Here {}\n", why)};
  return {.skipped = why};
}

/// A line for each type or option that this law saw only declined, and that no other judges.
std::string declined_everywhere(Harness& harness, const Laws& laws, std::size_t law,
                                const LawResult& result, RunMemory& memory) {
  std::string lines;
  for (const std::string& name : always_declined(result)) {
    const auto judges_it = [&](const LawResult& other) { return other.coverage.contains(name); };
    if (!memory.is_ever_judged.contains(name))
      memory.is_ever_judged[name] = some_other_law(harness, laws, law, memory, judges_it);
    if (memory.is_ever_judged[name]) continue;
    lines += fmt::format(
        "tensorlaws: the subject declines every case with {}, and TENSORLAWS_STRICT is set\n",
        printable(name));
  }
  return lines;
}

/// Searches until the time is up. Gives what that left short, if anything.
std::string search_for(TimeAllowed time, Search& search, Harness& harness, const Laws& laws,
                       std::size_t law, LawResult& result) {
  const auto start = std::chrono::steady_clock::now();
  const Law& own = laws[law];
  const auto lacking = [&] {
    return own.operations.any() ? short_operations(harness, {&own, 1}, result) : OpSet();
  };
  bool has_enough = false;
  harness.stop_when([&] {
    const Seconds allowed = has_enough ? time.share : time.most;
    return std::chrono::steady_clock::now() - start > allowed ? Stop::soon : Stop::no;
  });
  const std::shared_ptr<void> unstop(nullptr, [&](void*) { harness.stop_when({}); });
  for (Int first = 0, last = enough_cases; harness.stop() == Stop::no;
       first = std::exchange(last, last + (has_enough ? std::min<Int>(last, 2'000) : 10))) {
    const Int sent_before = result.sent();
    search.run(law, first, last, result);
    // The law has ended, or can draw nothing.
    if (first >= 100 && result.sent() == sent_before && harness.stop() == Stop::no) return {};
    has_enough = has_enough || (result.sent() >= enough_cases && lacking().none());
  }
  if (has_enough || result.failed > 0) return {};
  return fmt::format("tensorlaws: the time ran out after {} cases of this law. Give more.\n{}",
                     result.sent(),
                     lacking().any() ? account_of_shortage(lacking(), result) + '\n' : "");
}

void load_findings(Harness& harness, const Laws& laws, RunMemory& memory, std::ostream& out) {
  if (memory.findings) return;
  const FindingFiles& findings = memory.findings.emplace(findings_for(harness));
  memory.new_findings =
      std::make_unique<NewFindings>(findings, memory.every_law ? *memory.every_law : laws);
  for (const std::string& note : findings.notes()) out << note << '\n';
}

/// Shrinks and saves each fault that is new to `memory`.
std::string reports_on(const LawResult& result, Harness& harness, const Laws& laws, std::size_t law,
                       RunMemory& memory, UnshrunkFiles& files) {
  NewFindings& fresh = *memory.new_findings;
  const FindingFiles& findings = memory.findings.value();
  const std::size_t first_new = fresh.entries().size();
  fresh.note(result.failures);
  std::set<std::size_t> entries;
  for (const FailedCase& failed : result.plainest.all()) {
    auto entry = fresh.entry_for(failed.diagnosis);
    if (!entry) {
      const Counterexample whole = unshrunk(harness, laws, failed);
      entry = fresh.enter(harness, shrink(harness, findings.known, whole), laws[law]);
      harness.restart();
    }
    files.supersede(failed.diagnosis, fresh.entries()[*entry].report);
    entries.insert(*entry);
  }
  if (!entries.empty())
    std::ranges::copy(fresh.follow_up(harness, laws), std::inserter(entries, entries.end()));
  for (const FindingFile& finding : findings.files) {
    if (!finding.concerns(laws[law], result)) continue;
    std::ranges::copy(fresh.enter_breaches(harness, finding, laws[law]),
                      std::inserter(entries, entries.end()));
  }

  std::string text;
  for (const std::size_t k : entries) {
    const auto& [found, first_law, report] = fresh.entries()[k];
    text += k >= first_new || first_law == laws[law].name
                ? report.text
                : fmt::format("{}: the same fault as in {}, where it is shrunk and saved.\n",
                              to_string(found.diagnosis.signature), first_law);
  }
  return text;
}

/// The counts and coverage of a law, indented to stand below the name of its test.
std::string coverage_lines(const LawResult& result, const Settings& settings) {
  std::string shares;
  for (const auto& [name, count] : result.coverage) {
    shares += fmt::format("{}{} {}", shares.empty() ? "" : ", ", name, share_of(result, name));
  }
  const std::string text = fmt::format("seed {}: {}{}{}\n{}", settings.seed, counts_of(result),
                                       shares.empty() ? "" : "; ", shares, skips_and_known(result));
  return indented(text, "             ");
}

}  // namespace

TestOutcome replay_in_test(Harness& harness, const std::filesystem::path& file, std::ostream& out,
                           const ReplayWatcher& watcher) {
  std::ostringstream text;
  const ReplayTally tally = replay_files(harness, {&file, 1}, text, watcher);
  if (tally.failed > 0) return {text.str()};
  if (tally.unjudged_failure && !watcher) return {text.str() + *tally.unjudged_failure + '\n'};
  if (tally.passed == 0) return {.skipped = text.str()};
  out << text.str();
  return {};
}

TestOutcome shrink_in_test(Harness& harness, const Laws& every_law, std::ostream& out) {
  std::ostringstream text;
  if (!shrink_files(harness, every_law, {&harness.settings().replay.value(), 1}, text))
    return {text.str()};
  out << text.str();
  return {};
}

TestOutcome finding_in_test(Harness& harness, const Laws& laws, const std::filesystem::path& file,
                            RunMemory& memory, std::ostream& out) {
  std::ostringstream every_note;
  load_findings(harness, laws, memory, every_note);
  TestOutcome outcome{.skipped = "this finding is not in use"};
  for (const FindingFile& finding : memory.findings.value().files) {
    if (std::error_code other; !equivalent(finding.path, file, other)) continue;
    NewFindings& fresh = *memory.new_findings;
    for (const std::size_t entry :
         fresh.enter_breaches(harness, finding, fresh.law_for(finding, laws)))
      outcome.failures += fresh.entries()[entry].report.text;
    outcome.skipped.reset();
    if (finding.state == FindingFile::State::holds) {
      outcome.known = printable(finding.title);
      if (!finding.note.empty()) out << finding.note << '\n';
    } else if (finding.state == FindingFile::State::dormant) {
      outcome.skipped = "its case is larger than any of this run (see TENSORLAWS_HUGE)";
    } else if (finding.state != FindingFile::State::mended) {
      outcome.skipped = finding.note;
    } else if (harness.settings().strict && finding.fails_a_strict_run()) {
      outcome.failures += finding.note + " Remove it: the run is strict.\n";
    } else {
      out << finding.note << '\n';
    }
  }
  return outcome;
}

TestOutcome check_in_test(Harness& harness, const Laws& laws, std::size_t law, RunMemory& memory,
                          std::ostream& out, std::optional<TimeAllowed> time) {
  memory.scope = harness.scope();
  if (!std::exchange(memory.has_printed_notes, true)) {
    for (const std::string& note : harness.declaration().notes) out << printable(note) << '\n';
  }
  const Settings& settings = harness.settings();
  auto obstacle = laws[law].obstacle(harness.scope());
  if (laws[law].is_huge() && time && !settings.huge && !settings.names_huge_laws)
    obstacle = "a timed suite has no huge cases, unless it asks for them";
  if (obstacle) {
    memory.results[law].obstacle = obstacle;
    return outcome_of_shortfall(harness, laws, law, memory.results[law], memory);
  }
  if (settings.huge) require_memory(harness, {&laws[law], 1});
  load_findings(harness, laws, memory, out);
  UnshrunkFiles files;
  const auto keep = [&](const FailedCase& failed) {
    if (memory.new_findings->entry_for(failed.diagnosis)) return;
    if (const auto report = files.keep(harness, laws, failed); report && report->file) {
      out << fmt::format("             {}; kept until it is shrunk in {}",
                         to_string(failed.diagnosis.signature), printable(report->file->string()))
          << std::endl;
    }
  };
  TestOutcome outcome;
  LawResult result;
  try {
    Search search(harness, laws, memory.findings.value().known, {.met = keep}, &memory.search);
    if (time && !laws[law].is_huge()) {
      outcome.failures = search_for(*time, search, harness, laws, law, result);
    } else {
      search.run_apart(law, 0, cases_in_a_test(harness, laws[law]), result);
    }
    memory.results[law] = result;
  } catch (const UsageError& error) {
    outcome.failures = "tensorlaws: the law was cut short: " + indented(error.what(), "");
  }
  out << coverage_lines(result, settings);
  if (laws[law].is_huge()) out << never_crossed_lines(result, harness.scope());
  out << std::flush;

  outcome.failures += reports_on(result, harness, laws, law, memory, files);
  if (outcome.failures.empty() && settings.strict && !result.shortfall() && !laws[law].is_huge())
    outcome.failures = declined_everywhere(harness, laws, law, result, memory);
  if (outcome.failures.empty() && result.shortfall())
    return outcome_of_shortfall(harness, laws, law, result, memory);
  return outcome;
}

}  // namespace tensorlaws::detail
