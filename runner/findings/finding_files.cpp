#include "runner/findings/finding_files.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "generators/shrink/rescale.hpp"
#include "runner/explain/report.hpp"
#include "runner/findings/symptom.hpp"
#include "runner/isolation/diagnosis.hpp"
#include "runner/isolation/recurrence.hpp"
#include "runner/shrink/saved_report.hpp"
#include "runner/support/text.hpp"

namespace tensorlaws::detail {
namespace {

using State = FindingFile::State;

/// Each file once, with whether it comes with the adapter.
std::vector<std::pair<std::filesystem::path, bool>> files_of_findings(const Harness& harness) {
  require_findings(harness.settings());
  const std::vector<std::filesystem::path>& given = harness.settings().known;
  std::vector<std::pair<std::filesystem::path, bool>> files;
  std::set<std::filesystem::path> listed;
  const auto add = [&](const std::filesystem::path& folder, bool is_shipped) {
    for (const std::filesystem::path& file : case_files_in(folder)) {
      if (listed.insert(weakly_canonical(file)).second) files.emplace_back(file, is_shipped);
    }
  };
  for (const std::filesystem::path& folder : given) {
    if (folder != "none") add(folder, false);
  }
  const std::string& shipped = harness.declaration().findings;
  if (!shipped.empty() && std::ranges::count(given, "none") == 0) add(shipped, true);
  return files;
}

/// Tries one finding. The last of `cases` is its own, and any others are its history.
class FindingReplay {
 public:
  FindingReplay(Harness& harness, std::vector<Case> cases, FindingFile file)
      : harness_(harness), cases_(std::move(cases)), file_(std::move(file)) {}

  /// Gives the finding, if it holds.
  std::optional<KnownFinding> try_its_case() {
    const Case& own = cases_.back();
    if (own.kernel) return dismiss(State::skipped, "is of a kernel check");
    if (!own.failure || !own.failure->worked || !own.failure->traits) {
      dismiss(State::unrecorded, "records too little");
      file_.note += " To record it: " + command_to_shrink(harness_, file_.path);
      return std::nullopt;
    }
    const Scope& scope = harness_.scope();
    if (own.program.setup.is_huge &&
        (!scope.no_huge_cases.empty() ||
         cell_count(largest_shape(own.program)) > scope.max_huge_cells)) {
      file_.state = State::dormant;
      return std::nullopt;
    }
    const SavedFailure& saved = *own.failure;
    const Symptom symptom = replayed(saved);
    const Verdict& verdict = symptom.verdict;
    if (verdict.skipped)
      return dismiss(State::skipped, "is skipped, because " + printable(*verdict.skipped));
    if (!verdict.failure) return dismiss(State::mended, "is mended: it no longer fails");
    file_.operations.set(symptom.diagnosis.signature.op);
    if (!is_as_recorded(symptom, saved)) {
      add_breach(symptom.trials, *verdict.failure, symptom.diagnosis, std::nullopt);
      return dismiss(State::changed, "now fails in another way");
    }
    KnownFinding finding(file_.title, saved, symptom.diagnosis);
    is_avoided_ = finding.is_avoided();
    return finding;
  }

  /// `known` has every finding that holds, since one may answer for what another meets.
  FindingFile conclude(const KnownFindings& known) && {
    std::erase_if(file_.breaches, [&](const Breach& breach) {
      return known.excuse(breach.found.diagnosis) ||
             known.avoids(breach.found.trials.back(), harness_.scope().profile);
    });
    if (file_.state == State::holds) try_what_worked(cases_.back().failure.value(), known);
    if (is_avoided_) harness_.restart();
    std::ranges::stable_sort(file_.breaches, {}, [](const Breach& one) {
      const Trial& trial = one.found.trials.back();
      return std::tuple(request_kind_of(trial), trial.forecasts.size(), cells_touched(trial));
    });
    return std::move(file_);
  }

 private:
  std::nullopt_t dismiss(State state, const std::string& why) {
    file_.state = state;
    file_.note = fmt::format("The known finding {} {}, and excuses nothing.",
                             printable(file_.path.string()), why);
    return std::nullopt;
  }

  Symptom replayed(const SavedFailure& saved) {
    const bool may_crash = std::ranges::count(saved.kinds, FailureKind::crash) > 0;
    const bool is_fresh = !harness_.declaration().slow_to_start || cases_.size() > 1;
    if (is_fresh) harness_.restart();
    Symptom symptom = symptom_of(harness_, cases_, terms_for(saved.kinds.at(0)));
    // The findings before it may have spoilt the process.
    if (!is_fresh && symptom.verdict.failure && !is_as_recorded(symptom, saved)) {
      harness_.restart();
      symptom = symptom_of(harness_, cases_);
    }
    if (may_crash) harness_.restart();
    return symptom;
  }

  void try_what_worked(const SavedFailure& saved, const KnownFindings& known) {
    // Each has failed the run already, and costs a process.
    constexpr std::size_t most_deaths = 3;
    const Profile& profile = harness_.scope().profile;
    std::size_t deaths = 0;
    // A later finding that kills on one of these cases is avoided in the rest too.
    std::set<const KnownFinding*> killers;
    for (const Program& worked : saved.worked.value()) {
      if (const KnownFinding* finding = known.excuse(worked)) {
        if (finding->is_avoided()) killers.insert(finding);
        continue;
      }
      const auto trial = trial_to_replay(harness_, worked);
      const auto meets = [&](const KnownFinding* one) { return one->is_met_by(*trial, profile); };
      if (!trial || deaths == most_deaths || std::ranges::any_of(killers, meets)) continue;
      const Verdict verdict = harness_.run(*trial, profile);
      if (verdict.skipped && !file_.is_shipped) {
        file_.note = fmt::format(
            "A case that worked when the known finding {} was recorded is now skipped, because {}.",
            printable(file_.path.string()), printable(*verdict.skipped));
      }
      if (!verdict.failure) continue;
      // Under a flaky defect, or one with state, a case may have passed by luck.
      const bool is_confirmed = file_.breaches.size() > 1;
      const Recurrence alone =
          recurrence_of(harness_, {&*trial, 1}, profile, {.afresh = !is_confirmed});
      const Tries often{.rounds = 20, .afresh = false};
      if (!alone || (saved.repeats > 1 &&
                     recurrence_of(harness_, {&*trial, 1}, profile, often).fails != Fails::always))
        continue;
      const Failure& failure = alone.verdict.failure.value();
      const Diagnosis diagnosis = diagnose(harness_, *trial, profile, failure);
      deaths += diagnosis.is_fatal ? 1 : 0;
      add_breach({*trial}, failure, diagnosis, worked);
    }
  }

  void add_breach(std::vector<Trial> trials, const Failure& failure, const Diagnosis& diagnosis,
                  std::optional<Program> worked) {
    const std::string file = file_.path.string();
    Counterexample found =
        counterexample_of(std::move(trials), failure, diagnosis, "a case of a known finding");
    found.notes.push_back(
        worked ? fmt::format("This case worked when the known finding {} was recorded.", file)
               : fmt::format("The known finding {} recorded another failure: {}", file,
                             cases_.back().failure.value().summary));
    file_.breaches.push_back({std::move(found), std::move(worked)});
  }

  Harness& harness_;
  std::vector<Case> cases_;
  FindingFile file_;
  bool is_avoided_ = false;
};

void refuse_if_boundless(const Case& one) {
  if (!one.failure) return;
  if (one.failure->kinds.empty()) throw UsageError(one.place + ": a finding needs a kind");
  if (one.failure->traits == Traits{any_operation} && one.failure->says.empty()) {
    throw UsageError(one.place +
                     ": a finding whose only trait is \"any operation\" would excuse everything");
  }
}

}  // namespace

bool FindingFile::concerns(const Law& law, const LawResult& result) const {
  return !result.obstacle && (law.operations.none() || (law.operations & operations).any() ||
                              result.known.contains(title));
}

std::vector<std::string> FindingFiles::notes(std::initializer_list<State> states) const {
  std::vector<std::string> lines;
  for (const FindingFile& finding : files) {
    if (std::ranges::count(states, finding.state) > 0) lines.push_back(finding.note);
  }
  return lines;
}

std::vector<std::string> FindingFiles::notes() const {
  std::vector<std::string> lines;
  for (const FindingFile& finding : files) {
    if (!finding.note.empty()) lines.push_back(finding.note);
  }
  return lines;
}

void require_findings(const Settings& settings) {
  for (const std::filesystem::path& folder : settings.known) {
    if (std::error_code absent; folder != "none" && !exists(folder, absent))
      throw UsageError("there is no folder of known findings " + in_quotes(folder.string()));
  }
}

FindingFiles findings_for(Harness& harness) {
  FindingFiles findings;
  std::vector<FindingReplay> replays;
  for (const auto& [file, is_shipped] : files_of_findings(harness)) {
    std::vector<Case> cases;
    const auto try_one = [&] {
      const std::string& title = cases.back().title;
      FindingFile finding{file, title.empty() ? file.filename().string() : title, is_shipped};
      replays.emplace_back(harness, std::exchange(cases, {}), std::move(finding));
      if (auto held = replays.back().try_its_case()) findings.known.add(std::move(*held));
    };
    read_cases(file, harness.settings().max_replayed_cells, [&](Case one) {
      refuse_if_boundless(one);
      cases.push_back(std::move(one));
      if (cases.back().failure) try_one();
    });
    if (!cases.empty()) try_one();
  }
  for (FindingReplay& replay : replays)
    findings.files.push_back(std::move(replay).conclude(findings.known));
  harness.restart();
  return findings;
}

}  // namespace tensorlaws::detail
