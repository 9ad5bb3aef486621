#include "runner/search.hpp"

#include <algorithm>
#include <limits>

#include "runner/report.hpp"
#include "runner/script.hpp"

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
Int cost_of(Kind kind) { return kind == Kind::hang ? full_patience : kind == Kind::crash ? 8 : 1; }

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

void Search::begin_afresh() {
  harness_.restart();
  history_.clear();
  tainted_ = false;
}

LawResult Search::check(std::size_t law) {
  LawResult result;
  result.obstacle = laws_[law].obstacle(harness_.scope());
  if (result.obstacle) return result;
  // A new process makes a law's result independent of the others'. Python takes too long to start.
  if (!harness_.target().is_python) begin_afresh();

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
        if (patience_ > 0) record(trials[done], ids[done], std::move(verdict), result);
        ++done;
      }
    }
  }
}

void Search::record(const Trial& trial, CaseId id, Verdict verdict, LawResult& result) {
  const Profile& profile = harness_.scope().profile;
  const auto is_sighted = [&](const Signature& signature) {
    return std::ranges::count(result.sightings, signature, &Sighting::signature) > 0;
  };
  Signature signature;
  if (verdict.failure) {
    signature = harness_.diagnose(trial, profile, *verdict.failure);
    if (tainted_ && !known_.excuse(signature) && !is_sighted(signature)) {
      // It may be only the aftermath of that earlier failure, so it has to fail on its own.
      harness_.restart();
      history_.clear();
      verdict = harness_.run(trial, profile);
      if (verdict.failure) signature = harness_.diagnose(trial, profile, *verdict.failure);
    }
  }

  if (verdict.skipped) {
    count_skip(result, *verdict.skipped);
  } else {
    count_classes(trial, profile, result.coverage);
  }
  if (!verdict.failure) {
    result.passed += verdict.skipped ? 0 : 1;
    history_.push_back(id);
    return;
  }
  tainted_ = true;
  if (const std::string* title = known_.excuse(signature)) {
    ++result.known[*title];
    return;
  }
  ++result.failed;
  patience_ -= cost_of(signature.kind);
  if (!is_sighted(signature)) {
    result.sightings.push_back({signature, id, verdict.failure->step,
                                summary_of(trial.program, *verdict.failure), history_});
  }
}

}  // namespace tensorlaws::detail
