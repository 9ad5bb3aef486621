#include "runner/search/search.hpp"

#include <algorithm>
#include <limits>

#include "runner/explain/report.hpp"
#include "runner/search/script.hpp"

namespace tensorlaws::detail {
namespace {

using Clock = std::chrono::steady_clock;

constexpr Int batch_cases = 100;
constexpr Int batch_cells = 200'000;
/// A process is replaced after this many cases, which bounds the history that a failure can need.
constexpr std::size_t longest_history = 8'000;
constexpr std::size_t most_skip_reasons = 50;
constexpr Int full_patience = 24;

/// Crashes and hangs are slow to go on from, so a law ends after fewer of them.
Int cost_of(FailureKind kind) {
  return kind == FailureKind::hang ? full_patience : kind == FailureKind::crash ? 8 : 1;
}

Int total(const std::map<std::string, Int>& counts) {
  Int sum = 0;
  for (const auto& [name, count] : counts) sum += count;
  return sum;
}

void count_skip(LawResult& result, const std::string& reason) {
  // An adapter may put the request itself in its reason, and memory must not grow with the cases.
  const bool room = result.skipped.size() < most_skip_reasons || result.skipped.contains(reason);
  ++result.skipped[room ? reason : "other reasons"];
}

}  // namespace

Int LawResult::run() const { return passed + failed + known_cases(); }
Int LawResult::skipped_cases() const { return total(skipped); }
Int LawResult::known_cases() const { return total(known); }

bool LawResult::has_sighted(const Signature& signature) const {
  return std::ranges::count(sightings, signature, &Sighting::signature) > 0;
}

void Search::begin_afresh() {
  harness_.restart();
  history_.clear();
  tainted_ = false;
}

LawResult Search::check(std::size_t law) {
  LawResult result;
  result.obstacle = laws_[law].obstacle(harness_.scope());
  if (result.obstacle) return result;
  // A new process makes a law's result independent of the others'.
  if (!harness_.declaration().slow_to_start) begin_afresh();

  const Settings& settings = harness_.settings();
  const Int cases = settings.time ? std::numeric_limits<Int>::max() : settings.cases;
  const auto start = Clock::now();
  patience_ = settings.fail_fast ? 1 : full_patience;
  for (Int first = 0; first < cases && patience_ > 0; first += batch_cases) {
    run(law, first, std::min(cases, first + batch_cases), result);
    if (settings.time && Clock::now() - start > *settings.time) break;
  }
  return result;
}

void Search::run(std::size_t law, Int first, Int last, LawResult& result) {
  const Scope& scope = harness_.scope();
  const rc::Gen<Program> programs = laws_[law].programs(scope);
  std::vector<Trial> trials;
  std::vector<CaseId> ids;
  while (first < last && patience_ > 0) {
    trials.clear();
    ids.clear();
    for (Int cells = 0; first < last && cells < batch_cells; ++first) {
      try {
        Program program = case_of(laws_[law], programs, harness_.settings().seed, first).value();
        trials.push_back(admit(std::move(program), scope).value());
        ids.push_back({law, first});
        cells += cells_touched(trials.back());
      } catch (const OutsideScope& outside) {
        count_skip(result, outside.reason);
      }
    }
    for (std::size_t done = 0; done < trials.size() && patience_ > 0;) {
      if (harness_.is_fresh() || history_.size() >= longest_history) begin_afresh();
      for (Verdict& verdict : harness_.run(std::span(trials).subspan(done), scope.profile)) {
        if (patience_ > 0)
          record(trials[done], ids[done], attribute(trials[done], std::move(verdict), result),
                 result);
        ++done;
      }
    }
  }
}

Search::Attribution Search::attribute(const Trial& trial, Verdict verdict,
                                      const LawResult& result) {
  const Profile& profile = harness_.scope().profile;
  const auto signed_off = [&](const Trial& run, Verdict outcome) -> Attribution {
    if (!outcome.failure) return {std::move(outcome)};
    const Signature signature = harness_.diagnose(run, profile, *outcome.failure);
    return {std::move(outcome), signature, known_.excuse(signature)};
  };
  const auto afresh = [&](const Trial& run) {
    harness_.restart();
    history_.clear();
    return signed_off(run, harness_.run(run, profile));
  };

  const std::string* undefined = nullptr;
  for (std::size_t k = 0; k < trial.forecasts.size() && !undefined; ++k) {
    undefined = known_.undefined_write(trial.program.steps[k], trial.forecasts[k]);
  }
  const bool was_tainted = tainted_;
  Attribution found = signed_off(trial, std::move(verdict));
  tainted_ |= undefined ||
              (found.verdict.failure && (!found.known || known_.is_undefined(found.signature)));
  if (!found.verdict.failure || found.known || result.has_sighted(found.signature)) return found;

  // A new failure may be only the aftermath of an earlier case, or of a known step in this one.
  if (was_tainted) found = afresh(trial);
  if (!found.verdict.failure)
    return {{.skipped = "it failed only after another failure in its process"}};
  if (found.known || !undefined) return found;
  Program without;
  for (std::size_t k = 0; k < trial.forecasts.size(); ++k) {
    const Step& step = trial.program.steps[k];
    if (!known_.undefined_write(step, trial.forecasts[k]))
      without.steps.push_back({step.op, step.in, step.out});
  }
  const Attribution rest = afresh(admit(std::move(without), harness_.scope()).value());
  if (!rest.verdict.failure || rest.known) found.known = undefined;
  return found;
}

void Search::record(const Trial& trial, CaseId id, const Attribution& found, LawResult& result) {
  const auto& [verdict, signature, known] = found;
  if (verdict.skipped) {
    count_skip(result, *verdict.skipped);
  } else {
    count_classes(trial, harness_.scope().profile, result.coverage);
  }
  if (!verdict.failure) {
    result.passed += verdict.skipped ? 0 : 1;
    history_.push_back(id);
  } else if (known) {
    ++result.known[*known];
  } else {
    ++result.failed;
    patience_ -= cost_of(signature.kind);
    if (result.has_sighted(signature)) return;
    result.sightings.push_back({signature, id, verdict.failure->step,
                                summary_of(trial.program, *verdict.failure), history_});
  }
}

}  // namespace tensorlaws::detail
