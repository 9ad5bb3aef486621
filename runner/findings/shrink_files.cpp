#include "runner/findings/shrink_files.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "runner/findings/recording.hpp"
#include "runner/findings/symptom.hpp"
#include "runner/model/cause.hpp"
#include "runner/shrink/saved_report.hpp"
#include "runner/support/text.hpp"

namespace tensorlaws::detail {
namespace {

/// The shrinker needs a slot for each tensor, where a file may use one name twice.
void give_each_tensor_a_slot(Trial& trial) {
  std::map<Slot, Slot> latest;
  std::uint32_t made = 0;
  for (std::size_t k = 0; k < trial.forecasts.size(); ++k) {
    Step& step = trial.program.steps[k];
    for_each_input(step, [&](Slot& slot) { slot = latest.at(slot); });
    if (!makes_tensor(step.op)) continue;
    const Slot named = std::exchange(step.out, Slot{made++});
    if (!trial.forecasts[k].refusal) latest[named] = step.out;
  }
  trial.program.names.clear();
}

/// Empty unless someone has reworded it.
std::string own_title_of(const Case& one) {
  const auto starts_it = [&](const Op& op) {
    return one.title.starts_with(fmt::format("{}: ", name_of(op)));
  };
  return one.failure && std::ranges::any_of(blank_ops(), starts_it) ? "" : one.title;
}

/// The case that was drawn had the saved traits too, which the small one alone cannot tell.
void heed_saved_traits(const SavedFailure& saved, Diagnosis& diagnosis) {
  if (!saved.traits || saved.op.value_or(diagnosis.signature.op) != diagnosis.signature.op) return;
  std::erase_if(diagnosis.traits, [](const std::string& one) { return !is_of_the_setup(one); });
  for (const std::string& trait : *saved.traits) {
    if (!is_of_the_setup(trait) && has_all(diagnosis.all_traits, {trait}))
      diagnosis.traits.insert(trait);
  }
}

/// What other builds and longer runs have shown of the defect.
void heed_saved_reach(const SavedFailure& saved, const Diagnosis& own, SavedFailure& record) {
  if (std::ranges::count(saved.kinds, own.signature.kind) == 0) return;
  record.breaks = saved.breaks;
  if (saved.traits && saved.traits->contains(any_operation) && names_its_cause(own))
    record.traits.value().insert(any_operation);
  if (saved.kinds.size() == 1 || std::ranges::count(saved.kinds, FailureKind::crash) == 0) return;
  for (const FailureKind kind : saved.kinds) {
    if (std::ranges::count(record.kinds, kind) == 0) record.kinds.push_back(kind);
  }
  // Where such a defect seems to pass, it may do so by luck.
  record.traits = own.traits;
  record.says.clear();
  record.gave.clear();
}

/// Gives what to print, or throws a `UsageError` if the file could not be dealt with.
std::string shrink_file(Harness& harness, const Laws& laws, const std::filesystem::path& file) {
  const std::string name = printable(file.string());
  const auto left = [&](const std::string& why) {
    return fmt::format("{}: {}, so it is left as it is", name, why);
  };
  if (std::error_code other; file == "-" || (exists(file, other) && !is_regular_file(file, other)))
    throw UsageError(left("it is no plain file"));
  std::vector<Case> cases;
  read_cases(file, harness.settings().max_replayed_cells,
             [&](Case one) { cases.push_back(std::move(one)); });
  const Case& last = cases.back();
  const auto is_failure = [](const Case& one) { return one.failure.has_value(); };
  if (cases.size() > 1 && (!last.failure || std::ranges::count_if(cases, is_failure) > 1))
    throw UsageError(left("it holds several cases, which are not one failure and its history"));

  harness.restart();
  Symptom symptom = symptom_of(harness, cases);
  const Verdict& verdict = symptom.verdict;
  if (verdict.skipped)
    throw UsageError(left("it is skipped, because " + printable(*verdict.skipped)));
  if (!verdict.failure) return left("it does not fail") + '\n';
  if (verdict.failure->signature.kind == FailureKind::claim)
    throw UsageError(left("only its own expectation fails"));

  for (Trial& trial : symptom.trials) give_each_tensor_a_slot(trial);
  const KnownFindings none;
  Counterexample found = shrink(
      harness, none, counterexample_of(symptom.trials, *verdict.failure, symptom.diagnosis, name));
  if (last.failure) heed_saved_traits(*last.failure, found.diagnosis);
  record_finding(harness, laws, none, {}, found);
  if (!found.record) throw UsageError(left("it did not fail again"));
  if (last.failure) heed_saved_reach(*last.failure, found.diagnosis, *found.record);
  return save_in_place(found, file, last.law, own_title_of(last), harness);
}

}  // namespace

bool shrink_files(Harness& harness, const Laws& every_law,
                  std::span<const std::filesystem::path> paths, std::ostream& out) {
  bool has_done_all = true;
  for (const std::filesystem::path& path : paths) {
    const auto files = case_files_in(path);
    if (files.empty()) out << printable(path.string()) << ": holds no .json or .jsonl file\n";
    for (const std::filesystem::path& file : files) {
      try {
        out << shrink_file(harness, every_law, file) << std::endl;
      } catch (const std::runtime_error& error) {
        out << indented(error.what(), "") << std::flush;
        has_done_all = false;
      }
    }
  }
  return has_done_all;
}

}  // namespace tensorlaws::detail
