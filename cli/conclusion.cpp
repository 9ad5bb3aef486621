#include "cli/conclusion.hpp"

#include <algorithm>
#include <csignal>
#include <iostream>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/json_report.hpp"
#include "cli/terminal.hpp"
#include "runner/run/summary.hpp"
#include "runner/search/enough_checked.hpp"
#include "runner/support/text.hpp"

namespace tensorlaws::detail {
namespace {

bool has_passed_only_refusals(const RunRecord& record, const Laws& laws) {
  bool has_fallen_short = false;
  for (std::size_t law = 0; law < laws.size(); ++law) {
    const LawResult& result = record.results[law];
    if (laws[law].is_about_refusals || laws[law].is_huge() || result.sent() == 0) continue;
    if (result.has_passed() || result.known_cases() > 0) return false;
    has_fallen_short = true;
  }
  return has_fallen_short;
}

/// How to get from the failures to a green run.
std::string next_step(const RunRecord& record, const Harness& harness) {
  const auto is_saved = [](const ReportedFailure& one) { return one.report.file.has_value(); };
  if (std::ranges::none_of(record.failures, is_saved)) return {};
  const std::filesystem::path& folder = harness.settings().save;
  const auto unrecorded = std::ranges::count(record.failures, false, &ReportedFailure::recorded);
  const std::string first = unrecorded == 0
                                ? ""
                                : fmt::format(
                                      "As known findings, {} of these would excuse nothing yet.\n"
                                      "First shrink and record all that is saved: {}\n",
                                      unrecorded, command_to_shrink(harness, folder));
  return fmt::format("{}To go on with these defects known, add: --known {}\n", first,
                     shell_word(folder.string()));
}

}  // namespace

int conclude(const Options& options, const RunRecord& record, const Laws& laws,
             const Harness& harness, const FindingFiles& findings) {
  const std::vector<LawResult>& results = record.results;
  std::cout << '\n'
            << (options.verbose ? table_by_law(laws, results) : table_by_family(laws, results))
            << '\n';
  for (const ReportedFailure& failure : record.failures) {
    std::cout << failure.report.text;
    if (const std::size_t others = failure.laws.size() - 1; others > 0)
      std::cout << fmt::format("  {} other law{} failed in the same way.\n", others,
                               others == 1 ? "" : "s");
    std::cout << '\n';
  }
  std::cout << what_was_left_out(laws, results, harness.scope());
  if (options.verbose) std::cout << rare_pair_lines(total_of(results), harness.scope());
  if (record.cut_short) std::cout << "The run was cut short: " << indented(*record.cut_short, "");
  Int short_laws = 0;
  for (std::size_t law = 0; law < laws.size(); ++law) {
    const bool counts = options.settings.huge || !laws[law].is_huge();
    short_laws += counts && results[law].sent() > 0 && results[law].shortfall() ? 1 : 0;
  }
  const Traits declined = always_declined(total_of(results));
  const bool too_lax = options.settings.strict && (short_laws > 0 || !declined.empty());
  if (too_lax && short_laws > 0)
    std::cout << fmt::format("--strict: {} of the laws that the subject could run did not pass.\n",
                             short_laws);
  if (too_lax && !declined.empty())
    std::cout << printable(fmt::format("--strict: the subject declined every case with {}.",
                                       fmt::join(declined, ", with ")))
              << '\n';
  const bool keeps_too_many = options.settings.strict &&
                              std::ranges::any_of(findings.files, &FindingFile::fails_a_strict_run);
  if (keeps_too_many) std::cout << "--strict: a known finding is mended, so remove its file.\n";
  std::cout << next_step(record, harness);
  if (const auto& faults = record.failures; faults.size() > 1) {
    std::cout << fmt::format(
        "Faults: {} distinct, {} of them on everyday requests\n", faults.size(),
        std::ranges::count(faults, RequestKind::everyday, &ReportedFailure::request_kind));
  }
  std::cout << closing_lines(results);
  if (!record.failures.empty() && total_of(results).failed == 0)
    std::cout << "The run failed on a case of a known finding, as told above.\n";
  std::cout << std::flush;
  if (options.json) write_json_report(*options.json, record, laws, harness, findings);

  if (interruption() != 0) {
    // A shell that runs us in a loop stops only if we die of the signal.
    std::signal(interruption(), SIG_DFL);
    std::raise(interruption());
  }
  if (!record.failures.empty()) return something_broke;
  if (record.cut_short) throw UsageError(*record.cut_short);
  if (std::ranges::none_of(results, &LawResult::has_passed))
    throw UsageError("no law passed, so too little was checked");
  if (has_passed_only_refusals(record, laws))
    throw UsageError("no law on valid requests passed, so too little was checked");
  return too_lax || keeps_too_many ? something_broke : all_held;
}

}  // namespace tensorlaws::detail
