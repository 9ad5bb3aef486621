#include "runner/isolation/harness.hpp"

#include <algorithm>

#include "runner/isolation/handshake.hpp"
#include "runner/isolation/pins.hpp"
#include "runner/model/compiled.hpp"
#include "runner/model/inspection.hpp"
#include "runner/support/text.hpp"

namespace tensorlaws::detail {
namespace {

using Cause = Worker::Death::Cause;

constexpr double full_deadlines = 2.5;
constexpr double compiler_deadlines = 3;
constexpr Seconds briefest_deadline{0.25};

std::pair<std::size_t, Demand> likeness(const Trial& trial, std::size_t step) {
  return {trial.program.steps[step].op.index(), demand_of(trial, step)};
}

Scope drawing_scope(const Declaration& declaration, const Settings& settings) {
  Scope scope = scope_of(declaration, settings.max_cells);
  scope.variety = pinned(scope.variety, settings);
  scope.everyday = settings.everyday;
  if (!settings.everyday) return scope;
  // The draws follow the profile, so few of them are then wasted.
  Profile& profile = scope.profile;
  profile.invalid_requests = profile.empty_tensors = false;
  profile.min_rank = std::clamp<Int>(1, profile.min_rank, profile.max_rank);
  return scope;
}

Verdict verdict_on_death(const Trial& trial, const Worker::Death& death) {
  if (death.cause == Cause::memory && trial.forecasts[death.step].oversized)
    return {.skipped = "a request past the cell budget used more than TENSORLAWS_MEMORY_MIB"};
  Failure failure = failure_at(trial, death.step,
                               death.cause == Cause::hang ? FailureKind::hang : FailureKind::crash);
  failure.seen.message = death.how;
  return {.failure = std::move(failure)};
}

void require_usable(const Trace& trace) {
  if (trace.empty() || trace.back().outcome != Outcome::unusable) return;
  throw UsageError("the adapter cannot work here:\n" + indented(trace.back().message, "  "));
}

}  // namespace

bool may_have_an_earlier_cause(const Trial& trial, const Failure& failure) {
  const FailureKind kind = failure.signature.kind;
  if (kind == FailureKind::claim) return false;
  if (trial.program.setup.calls > 0)
    return !trial.forecasts[failure.step].refusal || kind != FailureKind::wrong_acceptance;
  if (role_of(trial.program.steps[failure.step].op) == Role::look &&
      !trial.forecasts[failure.step].refusal)
    return true;
  // A bad view, or a write outside a buffer, kills whichever step comes next.
  const auto is_source = [](const Step& step) { return role_of(step.op) == Role::source; };
  return kind == FailureKind::crash &&
         !std::ranges::all_of(std::span(trial.program.steps).first(failure.step), is_source);
}

Harness::Harness(Target target, Settings settings)
    : target_(std::move(target)), settings_(std::move(settings)) {
  if (target_.subject && !settings_.isolate) target_.command.reset();
  // One in this process goes through a handshake too, so that a bad profile is refused either way.
  declaration_ = target_.subject ? read_handshake(handshake_of(target_.subject->declaration()))
                                 : worker().declaration();
  scope_ = drawing_scope(declaration_, settings_);
}

Worker& Harness::worker() {
  if (!worker_) worker_ = std::make_unique<Worker>(target_.command.value(), settings_.memory_mib);
  return *worker_;
}

void Harness::restart() {
  if (!std::exchange(has_run_, false)) return;
  worker_.reset();
  ++restarts_;
}

Seconds Harness::deadline(const Trial& trial, std::size_t step, Patience patience) const {
  if (patience == Patience::usual && !hung_.empty() && hung_.contains(likeness(trial, step)))
    patience = Patience::brief;
  // A subject that has once needed more time, as to compile, gets it from then on.
  const bool is_slow = slowest_step_ > settings_.deadline;
  Seconds base = settings_.deadline * (patience == Patience::full || is_slow ? full_deadlines : 1);
  // A whole program counts as one step, and a compiler's pace varies widely.
  if (declaration_.compiles) base = std::max(base * compiler_deadlines, 10 * slowest_step_);
  if (patience == Patience::brief)
    base = std::min(base, std::max(briefest_deadline, 5 * slowest_step_));
  // A slow library is not a hung one, so a large case gets longer.
  return base * (1 + static_cast<double>(cells_touched(trial)) / generated_cells);
}

std::vector<Verdict> Harness::run_on_terms(std::span<const Trial> trials, const Profile& profile,
                                           const Terms& terms) {
  std::vector<Verdict> verdicts;
  if (terms.stop() != Stop::no) return verdicts;
  verdicts.reserve(trials.size());
  const bool was_fresh = !std::exchange(has_run_, true);
  if (!target_.command) {
    for (const Trial& trial : trials) {
      Trace seen = target_.subject->run(trial.program, trial.forecasts, profile, progress_);
      verdicts.push_back(judge(trial, profile, Oracle(trial, profile), std::move(seen)));
      if (terms.stop() != Stop::no) break;
    }
    return verdicts;
  }

  // The reference works while the subject does.
  worker().send(trials, profile, terms.capped);
  std::vector<Oracle> oracles;
  oracles.reserve(trials.size());
  for (const Trial& trial : trials) oracles.emplace_back(trial, profile);
  const auto within = [&](std::size_t k, std::size_t step) {
    return std::min(step, trials[k].forecasts.size() - 1);
  };
  auto [traces, death, slowest_step] = worker().receive(
      [&](std::size_t k, std::size_t step) {
        return deadline(trials[k], within(k, step), terms.patience);
      },
      terms.stop);
  slowest_step_ = std::max(slowest_step_, slowest_step);
  for (std::size_t k = 0; k < traces.size(); ++k) {
    require_usable(traces[k]);
    verdicts.push_back(judge(trials[k], profile, oracles[k], std::move(traces[k])));
  }
  if (traces.size() == trials.size()) return verdicts;

  dying_words_ = worker().last_words();
  restart();
  if (!death) return verdicts;
  const Trial& fatal = trials[traces.size()];
  death->step = within(traces.size(), death->step);
  if (death->cause == Cause::hang && terms.patience == Patience::full)
    hung_.insert(likeness(fatal, death->step));
  verdicts.push_back(verdict_on_death(fatal, *death));

  // Memory that earlier cases left behind is not this one's, and an allocation that we made fail
  // is not the library's fault.
  const bool inherited = death->cause == Cause::memory && !(was_fresh && traces.empty());
  const bool starved =
      death->cause == Cause::crash && terms.capped && fatal.forecasts[death->step].oversized;
  if (!inherited && !starved) return verdicts;
  try {
    std::vector<Verdict> again =
        run_on_terms({&fatal, 1}, profile, {terms.patience, terms.stop, false});
    verdicts.pop_back();
    std::ranges::move(again, std::back_inserter(verdicts));
  } catch (const UsageError&) {
    // A subject that its death keeps from starting again has truly died.
    return verdicts;
  }
  return verdicts;
}

std::vector<Verdict> Harness::run(std::span<const Trial> trials, const Profile& profile,
                                  Patience patience) {
  return run_on_terms(trials, profile, {patience, stop_});
}

std::pair<std::size_t, Verdict> Harness::run_through(std::span<const Trial> trials,
                                                     const Profile& profile, Patience patience) {
  const auto only_now = [&] { return stop_() == Stop::now ? Stop::now : Stop::no; };
  std::vector<Verdict> verdicts = run_on_terms(trials, profile, {patience, only_now});
  if (verdicts.size() < trials.size() && (verdicts.empty() || only_now() == Stop::now))
    throw Stopped();
  return {verdicts.size() - 1, std::move(verdicts.back())};
}

Verdict Harness::run(const Trial& trial, const Profile& profile, Patience patience) {
  return run_through({&trial, 1}, profile, patience).second;
}

Diagnosis Harness::diagnose(const Trial& trial, const Profile& profile, const Failure& failure,
                            Patience patience) {
  Diagnosis apparent = diagnosis_of(trial, profile, failure);
  if (!may_have_an_earlier_cause(trial, failure)) return apparent;
  try {
    if (trial.program.setup.calls > 0)
      return earliest_failure(trial, profile, failure, patience).value_or(apparent);
    const Trial watched = inspect_throughout(trial);
    const auto closer = run(watched, profile, patience).failure;
    // A fault of laziness goes away when it is watched.
    if (!closer) return apparent;
    // Undefined behaviour may show in another way there, and is still that step's.
    Diagnosis diagnosis = diagnosis_of(watched, profile, *closer);
    diagnosis.signature.kind = failure.signature.kind;
    return diagnosis;
  } catch (const UsageError&) {
    return apparent;
  }
}

std::optional<Diagnosis> Harness::earliest_failure(const Trial& trial, const Profile& profile,
                                                   const Failure& failure, Patience patience) {
  const Step& shown = trial.program.steps[failure.step];
  // A wrong output has its cause among the tensors that it comes from. A refusal may have any.
  const bool is_wrong =
      role_of(shown.op) == Role::look && (failure.signature.kind == FailureKind::cells ||
                                          failure.signature.kind == FailureKind::shape);
  const Trial suspects = is_wrong ? with_outputs(trial, {shown_by(shown)}) : trial;
  Slots tensors = tensors_of(suspects);
  for (const Step& step : suspects.program.steps) {
    if (role_of(step.op) == Role::source && !step.constant) std::erase(tensors, step.out);
  }
  tensors.resize(std::min<std::size_t>(tensors.size(), most_compiled_steps));
  for (const Slot tensor : tensors) {
    const Trial part = with_outputs(suspects, {tensor});
    const bool is_whole =
        part.forecasts.size() == trial.forecasts.size() && !trial.forecasts.back().refusal;
    if (is_whole) break;
    auto closer = run(part, profile, patience).failure;
    // The whole program may have spoilt the process that died. The next one is fresh.
    if (closer && closer->signature.kind == FailureKind::crash &&
        failure.signature.kind != FailureKind::crash)
      closer = run(part, profile, patience).failure;
    if (closer) return diagnosis_of(part, profile, *closer);
  }
  return std::nullopt;
}

std::string Harness::last_words() {
  if (!target_.command) return progress_.note.data();
  return worker_ ? worker_->last_words() : dying_words_;
}

}  // namespace tensorlaws::detail
