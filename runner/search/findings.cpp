#include "runner/search/findings.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "runner/explain/report.hpp"
#include "runner/isolation/diagnosis.hpp"
#include "runner/isolation/recurrence.hpp"
#include "runner/search/saved_report.hpp"
#include "runner/search/showing.hpp"
#include "runner/support/text.hpp"

namespace tensorlaws::detail {
namespace {

using State = Standing::State;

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
class Hearing {
 public:
  Hearing(Harness& harness, std::vector<Case> cases, Standing standing)
      : harness_(harness), cases_(std::move(cases)), standing_(std::move(standing)) {}

  /// Gives its defect, if it holds.
  std::optional<Defect> try_its_case() {
    const Case& own = cases_.back();
    if (own.kernel) return dismiss(State::skipped, "is of a kernel check, which takes none");
    if (!own.failure || !own.failure->worked || !own.failure->traits) {
      dismiss(State::unrecorded, "records too little");
      standing_.note += " To record it: " + command_to_shrink(harness_, standing_.file);
      return std::nullopt;
    }
    const Finding& finding = *own.failure;
    const Showing showing = replayed(finding);
    const Verdict& verdict = showing.verdict;
    if (verdict.skipped)
      return dismiss(State::skipped, "is skipped, because " + printable(*verdict.skipped));
    if (!verdict.failure) return dismiss(State::mended, "is mended: it no longer fails");
    standing_.operations.set(showing.diagnosis.signature.op);
    if (!is_as_recorded(showing, finding)) {
      add_breach(showing.trials, *verdict.failure, showing.diagnosis, std::nullopt);
      return dismiss(State::changed, "now fails in another way");
    }
    Defect defect(standing_.title, finding, showing.diagnosis);
    is_avoided_ = defect.is_avoided();
    return defect;
  }

  /// `known` has every finding that holds, since one may answer for what another meets.
  Standing conclude(const Known& known) && {
    std::erase_if(standing_.breaches, [&](const Breach& breach) {
      return known.excuse(breach.found.sighting.diagnosis) ||
             known.avoids(breach.found.trials.back(), harness_.scope().profile);
    });
    if (standing_.state == State::holds) try_what_worked(cases_.back().failure.value(), known);
    if (is_avoided_) harness_.restart();
    std::ranges::stable_sort(standing_.breaches, {}, [](const Breach& one) {
      const Trial& trial = one.found.trials.back();
      return std::tuple(demand_of(trial), trial.forecasts.size(), cells_touched(trial));
    });
    return std::move(standing_);
  }

 private:
  std::nullopt_t dismiss(State state, const std::string& why) {
    standing_.state = state;
    standing_.note = fmt::format("The known finding {} {}, and excuses nothing.",
                                 printable(standing_.file.string()), why);
    return std::nullopt;
  }

  Showing replayed(const Finding& finding) {
    const bool may_crash = std::ranges::count(finding.kinds, FailureKind::crash) > 0;
    const bool is_fresh = !harness_.declaration().slow_to_start || cases_.size() > 1;
    if (is_fresh) harness_.restart();
    Showing showing = showing_of(harness_, cases_, terms_for(finding.kinds.at(0)));
    // The findings before it may have spoilt the process.
    if (!is_fresh && showing.verdict.failure && !is_as_recorded(showing, finding)) {
      harness_.restart();
      showing = showing_of(harness_, cases_);
    }
    if (may_crash) harness_.restart();
    return showing;
  }

  void try_what_worked(const Finding& finding, const Known& known) {
    // Each has failed the run already, and costs a process.
    constexpr std::size_t most_deaths = 3;
    const Profile& profile = harness_.scope().profile;
    std::size_t deaths = 0;
    // A later finding that kills on one of these cases is avoided in the rest too.
    std::set<const Defect*> killers;
    for (const Program& worked : finding.worked.value()) {
      if (const Defect* defect = known.excuse(worked)) {
        if (defect->is_avoided()) killers.insert(defect);
        continue;
      }
      const auto trial = trial_to_replay(harness_, worked);
      const auto meets = [&](const Defect* one) { return one->is_met_by(*trial, profile); };
      if (!trial || deaths == most_deaths || std::ranges::any_of(killers, meets)) continue;
      const Verdict verdict = harness_.run(*trial, profile);
      if (verdict.skipped && !standing_.is_shipped) {
        standing_.note = fmt::format(
            "A case that worked when the known finding {} was recorded is now skipped, because {}.",
            printable(standing_.file.string()), printable(*verdict.skipped));
      }
      if (!verdict.failure) continue;
      // Under a flaky defect, or one with state, a case may have passed by luck.
      const bool is_confirmed = standing_.breaches.size() > 1;
      const Recurrence alone =
          recurrence_of(harness_, {&*trial, 1}, profile, {.afresh = !is_confirmed});
      const Tries often{.rounds = 20, .afresh = false};
      if (!alone || (finding.repeats > 1 &&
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
    const std::string file = standing_.file.string();
    Counterexample found =
        counterexample_of(std::move(trials), failure, diagnosis, "a case of a known finding");
    found.notes.push_back(
        worked ? fmt::format("This case worked when the known finding {} was recorded.", file)
               : fmt::format("The known finding {} recorded another failure: {}", file,
                             cases_.back().failure.value().summary));
    standing_.breaches.push_back({std::move(found), std::move(worked)});
  }

  Harness& harness_;
  std::vector<Case> cases_;
  Standing standing_;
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

bool Standing::concerns(const Law& law, const LawResult& result) const {
  return !result.obstacle && (law.operations.none() || (law.operations & operations).any() ||
                              result.known.contains(title));
}

std::vector<std::string> Findings::notes(std::initializer_list<State> states) const {
  std::vector<std::string> lines;
  for (const Standing& standing : standings) {
    if (std::ranges::count(states, standing.state) > 0) lines.push_back(standing.note);
  }
  return lines;
}

std::vector<std::string> Findings::notes() const {
  std::vector<std::string> lines;
  for (const Standing& standing : standings) {
    if (!standing.note.empty()) lines.push_back(standing.note);
  }
  return lines;
}

void require_findings(const Settings& settings) {
  for (const std::filesystem::path& folder : settings.known) {
    if (std::error_code absent; folder != "none" && !exists(folder, absent))
      throw UsageError("there is no folder of known findings " + in_quotes(folder.string()));
  }
}

Findings findings_for(Harness& harness) {
  Findings findings;
  std::vector<Hearing> hearings;
  for (const auto& [file, is_shipped] : files_of_findings(harness)) {
    std::vector<Case> cases;
    const auto hear = [&] {
      const std::string& title = cases.back().title;
      Standing standing{file, title.empty() ? file.filename().string() : title, is_shipped};
      hearings.emplace_back(harness, std::exchange(cases, {}), std::move(standing));
      if (auto defect = hearings.back().try_its_case()) findings.known.add(std::move(*defect));
    };
    read_cases(file, harness.settings().max_replayed_cells, [&](Case one) {
      refuse_if_boundless(one);
      cases.push_back(std::move(one));
      if (cases.back().failure) hear();
    });
    if (!cases.empty()) hear();
  }
  for (Hearing& hearing : hearings)
    findings.standings.push_back(std::move(hearing).conclude(findings.known));
  harness.restart();
  return findings;
}

}  // namespace tensorlaws::detail
