#include "runner/search/search.hpp"

#include <algorithm>

#include "runner/explain/report.hpp"
#include "runner/search/script.hpp"
#include "runner/search/second_look.hpp"

namespace tensorlaws::detail {
namespace {

constexpr std::size_t batch_cases = 100;
constexpr Int batch_cells = 200'000;
/// A process is replaced after this many cases, which bounds the history that a failure can need.
constexpr std::size_t longest_history = 8'000;
constexpr Int most_trouble = 24;
constexpr Int trivial_cells = 4;

/// Crashes and hangs are slow to go on from, so a law ends after fewer of them.
Int cost_of(FailureKind kind) {
  return kind == FailureKind::hang ? most_trouble : kind == FailureKind::crash ? 8 : 1;
}

void count_case(const Trial& trial, const Scope& scope, const Verdict& verdict, LawResult& result) {
  const bool passed = !verdict.skipped && !verdict.failure;
  result.passed += passed ? 1 : 0;
  const auto is_substantial = [](const Forecast& one) {
    return cell_count(one.dims) > trivial_cells;
  };
  if (std::ranges::any_of(trial.forecasts, is_substantial)) {
    ++result.substantial.sent;
    result.substantial.run += verdict.skipped ? 0 : 1;
    result.substantial.passed += passed ? 1 : 0;
  }
  if (verdict.skipped) return result.count_skip(*verdict.skipped);
  count_classes(trial, scope, result.coverage);
  const std::size_t steps = verdict.failure ? verdict.failure->step + 1 : trial.forecasts.size();
  for (std::size_t k = 0; k < steps; ++k) {
    if (!trial.forecasts[k].refusal) result.checked.set(trial.program.steps[k].op.index());
  }
}

}  // namespace

bool is_paced(const Harness& harness) {
  return harness.scope().compiles && !harness.settings().has_cases;
}

Int share_of_cases(const Harness& harness, const Law& law, Int cases) {
  return is_paced(harness) && law.is_for_compilers ? std::min<Int>(cases + 2, 8) * cases : cases;
}

Trial trial_of(const Harness& harness, const Laws& laws, CaseId id) {
  const Law& law = laws[id.law];
  const Scope& scope = harness.scope();
  return admit(case_of(law, law.programs(scope), harness.settings().seed, id.index).value(), scope)
      .value();
}

LawResult Search::check(std::size_t law) {
  LawResult result;
  run_apart(law, 0, harness_.settings().cases, result);
  return result;
}

bool Search::goes_on(const LawResult& result) const {
  return !result.obstacle && result.trouble < (harness_.settings().fail_fast ? 1 : most_trouble);
}

void Search::run_apart(std::size_t law, Int first, Int last, LawResult& result) {
  result.obstacle = laws_[law].obstacle(harness_.scope());
  // A new process makes the result independent of what else this job has run.
  if (goes_on(result) && !harness_.declaration().slow_to_start) harness_.restart();
  run(law, first, last, result);
}

void Search::run(std::size_t law, Int first, Int last, LawResult& result) {
  const Scope& scope = harness_.scope();
  const rc::Gen<Program> programs = laws_[law].programs(scope);
  const auto is_wanted = [&] { return goes_on(result) && harness_.stop() == Stop::no; };
  std::vector<Trial> trials;
  std::vector<CaseId> ids;
  while (first < last && is_wanted()) {
    trials.clear();
    ids.clear();
    const Int start = first;
    for (Int cells = 0; first < last && cells < batch_cells && trials.size() < batch_cases;
         ++first) {
      try {
        Program program = case_of(laws_[law], programs, harness_.settings().seed, first).value();
        trials.push_back(admit(std::move(program), scope).value());
        ids.push_back({law, first});
        cells += cells_touched(trials.back());
      } catch (const OutsideScope& outside) {
        result.count_skip(outside.reason);
        ++result.undrawn;
      }
    }
    for (std::size_t done = 0; done < trials.size() && is_wanted();) {
      // A diagnosis after a death runs in the next process, where no history shows what it spoilt.
      const bool may_be_spoilt = restarts_ != harness_.restarts() && known_.has_undefined();
      if (may_be_spoilt || history_.size() >= longest_history) harness_.restart();
      if (std::exchange(restarts_, harness_.restarts()) != harness_.restarts()) history_.clear();
      for (Verdict& verdict : harness_.run(std::span(trials).subspan(done), scope.profile)) {
        if (goes_on(result)) record(trials[done], ids[done], std::move(verdict), result);
        history_.push_back(ids[done++]);
      }
    }
    events_.advanced(first - start);
  }
  events_.advanced(last - first);
}

void Search::record(const Trial& trial, CaseId id, Verdict verdict, LawResult& result) {
  const Profile& profile = harness_.scope().profile;
  if (!verdict.failure) return count_case(trial, harness_.scope(), verdict, result);

  const FailureKind kind = verdict.failure->signature.kind;
  const bool died = kind == FailureKind::crash || kind == FailureKind::hang;
  const std::string last_words = died ? harness_.last_words() : "";
  Ruling ruling{std::move(verdict)};
  ruling.diagnosis = harness_.diagnose(trial, profile, ruling.verdict.failure.value());
  ruling.excuse = known_.excuse(ruling.diagnosis);
  if (!ruling.excuse && result.sightings.is_news(ruling.diagnosis))
    ruling = second_look(harness_, laws_, known_, trial, history_, std::move(ruling));

  count_case(trial, harness_.scope(), ruling.verdict, result);
  const std::optional<Failure>& failure = ruling.verdict.failure;
  if (!failure) return;
  if (ruling.excuse) {
    ++result.known[*ruling.excuse];
    return;
  }
  ++result.failed;
  result.trouble += cost_of(ruling.diagnosis.signature.kind);
  if (!result.sightings.is_news(ruling.diagnosis)) return;
  const Sighting sighting{ruling.diagnosis, id,
                          failure->step,    summary_of(trial.program, *failure),
                          last_words,       history_};
  result.sightings.add(sighting);
  events_.sighted(sighting);
}

}  // namespace tensorlaws::detail
