#include "runner/search/search.hpp"

#include <algorithm>
#include <array>

#include "runner/explain/report.hpp"
#include "runner/isolation/diagnosis.hpp"
#include "runner/isolation/recurrence.hpp"
#include "runner/search/case_queue.hpp"

namespace tensorlaws::detail {
namespace {

/// A process is replaced after this many cases, which bounds the history that a failure can need.
constexpr std::size_t longest_history = 8'000;
constexpr Int most_trouble = 24;
constexpr Int compiled_cases = 200;

/// A failure that ends or `spoils` its process is slow to go on from, so a law ends after fewer.
Int cost_of(FailureKind kind, bool spoils) {
  return kind == FailureKind::hang ? most_trouble : kind == FailureKind::crash || spoils ? 8 : 1;
}

}  // namespace

bool is_paced(const Harness& harness) {
  const Declaration& declared = harness.declaration();
  return (declared.compiles || declared.default_cases) && !harness.settings().has_cases;
}

Int cases_of_a_law(const Harness& harness) {
  return is_paced(harness) ? harness.declaration().default_cases.value_or(compiled_cases)
                           : harness.settings().cases;
}

Int share_of_cases(const Harness& harness, const Law& law, Int cases) {
  if (law.is_huge()) return 0;
  // A lower default has none to spare, and to a compiler two steps in a row are a case of their
  // own.
  const Settings& settings = harness.settings();
  const bool is_usual =
      !settings.has_cases && settings.cases == Settings().cases && !is_paced(harness);
  if (is_usual && law.repeats_another) return (cases + 3) / 4;
  const bool is_favoured = is_paced(harness) && harness.scope().compiles && law.is_for_compilers;
  return is_favoured ? std::min<Int>(cases + 2, 8) * cases : cases;
}

Trial trial_of(const Harness& harness, const Laws& laws, CaseId id) {
  const Law& law = laws[id.law];
  const Scope& scope = harness.scope();
  if (law.is_huge())
    return admit(law.huge_case(scope, harness.settings().seed, id.index).value(), scope).value();
  return case_of(law, scope, harness.settings().seed, id.index);
}

LawResult Search::check(std::size_t law) {
  LawResult result;
  run_apart(law, 0, harness_.settings().cases, result);
  return result;
}

bool Search::goes_on(const LawResult& result) const {
  return !result.obstacle && result.trouble < (harness_.settings().fail_fast ? 1 : most_trouble);
}

void Search::start_afresh() {
  if (!harness_.declaration().slow_to_start) harness_.restart();
}

void Search::run_apart(std::size_t law, Int first, Int last, LawResult& result) {
  result.obstacle = laws_[law].obstacle(harness_.scope());
  if (goes_on(result)) start_afresh();
  run(law, first, last, result);
}

void Search::run(std::size_t law, Int first, Int last, LawResult& result) {
  const Scope& scope = harness_.scope();
  if (laws_[law].is_huge()) {
    for (Int index = 0; first == 0 && index < laws_[law].huge_cases; ++index)
      run_huge(law, index, result);
    return;
  }
  const auto is_wanted = [&] { return goes_on(result) && harness_.stop() == Stop::no; };
  std::vector<Trial> trials;
  std::vector<CaseId> ids;
  CaseQueue queue(laws_[law], scope, harness_.settings().seed, first, last);
  const auto prepare = [&] { queue.prepare(); };
  while (queue.left() > 0 && is_wanted()) {
    trials.clear();
    ids.clear();
    CaseQueue::Batch batch = queue.take();
    for (auto& [index, trial] : batch) {
      const KnownFinding* finding = trial ? known_.avoids(*trial, scope.profile) : nullptr;
      if (!trial) {
        result.count_skip(trial.error());
        ++result.undrawn;
      } else if (!finding) {
        trials.push_back(std::move(*trial));
        ids.push_back({law, index});
      } else if (finding->needs_earlier_requests() && can_spare_a_process()) {
        run_alone(*trial, {law, index}, result);
      } else {
        result.count_avoided(*trial, finding->title());
      }
    }
    for (std::size_t done = 0; done < trials.size() && is_wanted();)
      done +=
          run_some(std::span(trials).subspan(done), std::span(ids).subspan(done), result, prepare);
    events_.advanced(std::ssize(batch));
  }
  events_.advanced(queue.left());
}

bool Search::can_spare_a_process() {
  if (!harness_.declaration().slow_to_start) return true;
  // Each takes seconds, so the gaps between them grow.
  const Int spared = memory_.processes_spared;
  if (memory_.processes_wanted++ < spared * spared / 8) return false;
  ++memory_.processes_spared;
  return true;
}

void Search::run_alone(const Trial& trial, CaseId id, LawResult& result) {
  if (!goes_on(result) || harness_.stop() != Stop::no) return;
  harness_.restart();
  run_some({&trial, 1}, {&id, 1}, result);
  harness_.restart();
}

std::size_t Search::run_some(std::span<const Trial> trials, std::span<const CaseId> ids,
                             LawResult& result, const std::function<void()>& meanwhile) {
  const Profile& profile = harness_.scope().profile;
  // A process that is not the one of the history may have run anything, as for a diagnosis.
  if (memory_.process != harness_.process() || memory_.history.size() >= longest_history) {
    if (memory_.process != 0) harness_.restart();
    memory_.process = harness_.process();
    memory_.history.clear();
    memory_.failed_here.clear();
  }
  harness_.take_times();
  const std::vector<Verdict> verdicts = harness_.run(trials, profile, {}, meanwhile);
  const TimeByOperation times = harness_.take_times();
  for (std::size_t op = 0; op < op_count; ++op) result.operations[op].time += times[op];

  for (std::size_t k = 0; k < verdicts.size() && goes_on(result); ++k) {
    const Sequel sequel = record(trials[k], ids[k], verdicts[k], result);
    memory_.history.push_back(ids[k]);
    if (sequel == Sequel::go_on) continue;
    harness_.restart();
    return sequel == Sequel::send_again ? k : k + 1;
  }
  // The rest of the batch has run too, and no history shows it.
  if (!goes_on(result)) harness_.restart();
  return verdicts.size();
}

Search::Sequel Search::record(const Trial& trial, CaseId id, const Verdict& verdict,
                              LawResult& result) {
  const Scope& scope = harness_.scope();
  if (!verdict.failure) {
    result.count_case(trial, scope, verdict);
    return Sequel::go_on;
  }
  const Failure& failure = *verdict.failure;
  Diagnosis diagnosis = diagnose(harness_, trial, scope.profile, failure);
  const KnownFinding* excuse = known_.excuse(harness_, trial, failure, diagnosis);
  if (excuse && excuse->needs_earlier_requests() && fails_by_itself(harness_, trial, diagnosis)) {
    diagnosis.fails_by_itself = true;
    excuse = known_.excuse(diagnosis);
  }
  // Every new failure is examined first, so that what a run reports is no other failure's doing.
  const bool is_new = !excuse && memory_.examined.is_news(diagnosis);

  if (!excuse && (is_new || result.plainest.is_news(diagnosis))) {
    FailedCase failed{diagnosis,          id,
                      failure.step,       summary_of(trial.program, failure),
                      failure.last_words, memory_.history};
    // A slow subject is spared the restarts for a fault that it has shown before.
    if (trial.program.setup.is_huge) {
      failed.fails_alone = true;  // Shrinking puts that to the test.
    } else if (is_new || !harness_.declaration().slow_to_start) {
      if (!is_its_own(trial, failure, failed)) return Sequel::send_again;
      failed.diagnosis.fails_by_itself = diagnosis.fails_by_itself;
      diagnosis = failed.diagnosis;
      excuse = known_.excuse(diagnosis);
    }
    if (!excuse) {
      memory_.examined.add(failed);
      result.plainest.add(failed);
      events_.met(failed);
    }
  }

  result.count_case(trial, scope, verdict);
  ++(excuse ? result.known[excuse->title()] : result.failed);
  if (!excuse) result.failures.push_back({diagnosis, id});
  const bool spoils = memory_.spoilers.contains(diagnosis.signature);
  result.trouble += excuse ? 0 : cost_of(diagnosis.signature.kind, spoils);
  memory_.failed_here[diagnosis.signature] = id;
  const bool is_cheap_to_replace = !excuse && !harness_.declaration().slow_to_start;
  return is_new || is_cheap_to_replace || spoils ? Sequel::replace_process : Sequel::go_on;
}

bool Search::is_its_own(const Trial& trial, const Failure& failure, FailedCase& failed) {
  const Profile& profile = harness_.scope().profile;
  const FailureKind kind = failure.signature.kind;
  const auto recurrence = [&](std::span<const Trial> trials) {
    return recurrence_of(harness_, trials, profile, {.terms = terms_for(kind)}, of_kind(kind));
  };
  try {
    if (const Recurrence alone = recurrence({&trial, 1})) {
      failed.fails_alone = true;
      const Failure& again = alone.verdict.failure.value();
      if (again.step == failure.step) failed.diagnosis = diagnose(harness_, trial, profile, again);
      return true;
    }
    for (const auto& [signature, earlier] : memory_.failed_here) {
      if (!recurrence(std::array{trial_of(harness_, laws_, earlier), trial})) continue;
      memory_.spoilers.insert(signature);
      return false;
    }
  } catch (const UsageError&) {
    // A failure that cannot be tried again is not dropped.
    return true;
  }
  return true;
}

}  // namespace tensorlaws::detail
