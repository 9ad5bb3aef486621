#include "runner/isolation/harness.hpp"

#include <algorithm>
#include <atomic>

#include "runner/isolation/handshake.hpp"
#include "runner/isolation/huge_verdict.hpp"
#include "runner/isolation/pinned_setups.hpp"
#include "runner/isolation/recurrence.hpp"
#include "runner/model/blame.hpp"
#include "runner/model/huge.hpp"
#include "runner/model/samples.hpp"
#include "runner/support/text.hpp"

namespace tensorlaws::detail {
namespace {

using Cause = Child::Death::Cause;

constexpr double full_deadlines = 2.5;
constexpr double compiler_deadlines = 3;
constexpr Seconds briefest_deadline{0.25};

std::size_t next_process() {
  static std::atomic<std::size_t> count = 0;
  return ++count;
}

Scope drawing_scope(const Declaration& declaration, const Settings& settings) {
  Scope scope = scope_of(declaration, settings.max_cells);
  scope.setups = pinned(scope.setups, settings);
  scope.max_huge_cells = settings.huge ? most_huge_cells : default_huge_cells;
  if (settings.has_max_cells)
    scope.max_huge_cells = std::min(scope.max_huge_cells, settings.max_cells);
  if (settings.has_cases && settings.cases < Settings().cases && !settings.huge &&
      !settings.names_huge_laws)
    scope.no_huge_cases = "a run of fewer than 2000 cases has none, unless it asks for them";
  scope.everyday = settings.everyday;
  if (!settings.everyday) return scope;
  // The draws follow the profile, so few of them are then wasted.
  Profile& profile = scope.profile;
  profile.invalid_requests = profile.empty_tensors = false;
  profile.min_rank = std::clamp<Int>(1, profile.min_rank, profile.max_rank);
  return scope;
}

Verdict verdict_on_death(const Trial& trial, const Child::Death& death, std::string last_words) {
  if (death.cause == Cause::memory && trial.forecasts[death.step].oversized)
    return {.skipped = "a request past the cell budget used more than TENSORLAWS_MEMORY_MIB"};
  Failure failure = failure_at(trial, death.step,
                               death.cause == Cause::hang ? FailureKind::hang : FailureKind::crash);
  failure.seen.message = death.how;
  failure.last_words = std::move(last_words);
  return {.failure = std::move(failure)};
}

void add_time(const Trial& trial, std::size_t step, Seconds time, TimeByOperation& times) {
  const std::vector<Step>& steps = trial.program.steps;
  if (trial.program.setup.calls == 0) {
    // A lazy library works when it is looked at.
    times[steps[culprit_of(trial.program, step, FailureKind::hang)].op.index()] += time;
    return;
  }
  const auto works = [](const Step& one) { return role_of(one.op) != Role::look; };
  const auto count = static_cast<double>(std::ranges::count_if(steps, works));
  for (const Step& one : steps) times[one.op.index()] += works(one) ? time / count : Seconds();
}

}  // namespace

Terms terms_for(FailureKind kind) { return {.is_brief = kind == FailureKind::hang}; }

Harness::Harness(Target target, Settings settings)
    : target_(std::move(target)), settings_(std::move(settings)), process_(next_process()) {
  if ((target_.subject || target_.body) && !settings_.isolate) target_.command.reset();
  if (target_.body) return;
  // One in this process goes through a handshake too, so that a bad profile is refused either way.
  declaration_ = target_.subject ? read_handshake(handshake_of(target_.subject->declaration()))
                                 : child().declaration();
  scope_ = drawing_scope(declaration_, settings_);
}

Scope Harness::replay_scope() const {
  Scope scope = scope_of(declaration_, settings_.max_replayed_cells);
  if (settings_.max_replayed_cells != replayed_cells)
    scope.max_huge_cells = settings_.max_replayed_cells;
  return scope;
}

Child& Harness::child() {
  if (child_) return *child_;
  Command command = target_.command.value();
  if (!target_.item.empty())
    command.environment.push_back(std::string(wire::item_variable) + '=' + target_.item);
  child_ = std::make_unique<Child>(command, settings_.memory_mib);
  return *child_;
}

void Harness::restart() {
  if (!std::exchange(has_run_, false)) return;
  dismiss();
  has_failed_ = false;
  process_ = next_process();
}

bool Harness::enter(Target target) {
  const bool moves = child_ && target.item != target_.item;
  target_ = std::move(target);
  if (moves) child_->enter(target_.item);
  return handshake_of(child().declaration()) == handshake_of(declaration_);
}

void Harness::leave() {
  target_.item.clear();
  try {
    if (child_) child_->enter("null");
  } catch (const UsageError&) {
    restart();
    dismiss();
    throw;
  }
}

std::string Harness::finish() {
  dismiss();
  std::string failures = std::exchange(teardown_failures_, {});
  if (failures.empty()) return {};
  // One that fails with no case run only misses the rest of its test.
  child();
  dismiss();
  return teardown_failures_.empty() ? failures : "";
}

void Harness::dismiss() {
  // One that a failure has spoilt may never end, and shrinking replaces many such.
  const std::string failures =
      child_ ? child_->dismiss(settings_.deadline * (has_failed_ ? 0.1 : full_deadlines)) : "";
  if (teardown_failures_.empty()) teardown_failures_ = failures;
  child_.reset();
}

Seconds Harness::deadline(Int cells, bool compiles, bool is_brief) const {
  Seconds base = settings_.deadline * full_deadlines;
  // A whole program counts as one step, and a compiler's pace varies widely.
  if (compiles) base = std::max(base * compiler_deadlines, 10 * slowest_step_);
  const bool knows_its_pace = !compiles || slowest_step_ > Seconds();
  if (is_brief && knows_its_pace)
    base = std::min(base, std::max(briefest_deadline, 5 * slowest_step_));
  // A slow library is not a hung one, so a large case gets longer.
  return base * (1 + static_cast<double>(cells) / generated_cells);
}

std::vector<Verdict> Harness::run_batch(std::span<const Trial> trials, const Profile& profile,
                                        Terms terms, const std::function<Stop()>& stop,
                                        const std::function<void()>& meanwhile) {
  std::vector<Verdict> verdicts;
  if (trials.empty() || stop() != Stop::no) return verdicts;
  const auto is_huge = [](const Trial& trial) { return trial.program.setup.is_huge; };
  if (!terms.allowance && std::ranges::any_of(trials, is_huge))
    return run_one_by_one(trials, profile, terms, stop);
  verdicts.reserve(trials.size());
  has_run_ = true;
  if (!target_.command) {
    for (const Trial& trial : trials) {
      Trace seen = target_.subject->run(trial.program, trial.forecasts, profile, progress_);
      verdicts.push_back(judge(trial, profile, Oracle(trial, profile), std::move(seen)));
      if (stop() != Stop::no) break;
    }
    return verdicts;
  }

  // The reference works while the subject does.
  child().send(trials, profile, terms.capped);
  std::vector<Oracle> oracles;
  oracles.reserve(trials.size());
  for (const Trial& trial : trials) oracles.emplace_back(trial, profile);
  if (meanwhile) meanwhile();
  const auto within = [&](std::size_t k, std::size_t step) {
    return std::min(step, trials[k].forecasts.size() - 1);
  };
  Child::Reply reply = child().receive(
      [&](std::size_t k) {
        return terms.allowance
                   ? terms.allowance->for_a_step
                   : deadline(cells_touched(trials[k]), declaration_.compiles, terms.is_brief);
      },
      stop, terms.allowance ? std::optional(terms.allowance->bytes) : std::nullopt);
  if (terms.allowance) slowest_huge_step_ = reply.slowest_step;
  if (!terms.allowance) slowest_step_ = std::max(slowest_step_, reply.slowest_step);
  for (const auto& [at, time] : reply.time_by_step)
    add_time(trials[at.first], within(at.first, at.second), time, times_);
  const std::size_t done = reply.traces.size();
  for (std::size_t k = 0; k < done; ++k) {
    if (const Trace& trace = reply.traces[k];
        !trace.empty() && trace.back().outcome == Outcome::unusable) {
      const std::string why =
          "the adapter cannot work here:\n" + indented(trace.back().message, "  ");
      // A failure before it is reported first.
      if (std::ranges::none_of(verdicts,
                               [](const Verdict& one) { return one.failure.has_value(); }))
        throw UsageError(why);
      restart();
      return verdicts;
    }
    verdicts.push_back(judge(trials[k], profile, oracles[k], std::move(reply.traces[k])));
    has_failed_ |= verdicts.back().failure.has_value();
  }
  if (done == trials.size() && !reply.is_full) return verdicts;

  dying_words_ = child().last_words();
  restart();
  if (auto& death = reply.death) {
    const Trial& fatal = trials[done];
    death->step = within(done, death->step);
    Verdict verdict = verdict_on_death(fatal, *death, dying_words_);
    if (death->cause == Cause::crash && terms.capped && fatal.forecasts[death->step].oversized)
      verdict = without_our_cap(fatal, profile, terms, std::move(verdict));
    verdicts.push_back(std::move(verdict));
  } else if (reply.is_full) {
    std::ranges::move(run_batch(trials.subspan(done), profile, terms, stop),
                      std::back_inserter(verdicts));
  }
  return verdicts;
}

std::vector<Verdict> Harness::run_one_by_one(std::span<const Trial> trials, const Profile& profile,
                                             Terms terms, const std::function<Stop()>& stop) {
  const auto run_once = [&](const Trial& trial, Terms once) {
    std::vector<Verdict> verdicts = run_batch({&trial, 1}, profile, once, stop);
    if (verdicts.empty()) throw Stopped();
    return std::move(verdicts.front());
  };
  const auto attempt = [&](const Trial& trial, Allowance allowance) {
    return run_once(with_samples(trial, profile.aliasing), {false, false, allowance});
  };
  const Seconds usual = deadline(0, declaration_.compiles, false);
  std::vector<Verdict> verdicts;
  try {
    for (const std::size_t process = process_;
         verdicts.size() < trials.size() && process == process_;) {
      const Trial& trial = trials[verdicts.size()];
      verdicts.push_back(trial.program.setup.is_huge ? huge_verdict(*this, trial, usual, attempt)
                                                     : run_once(trial, terms));
    }
  } catch (const Stopped&) {
    return verdicts;
  }
  return verdicts;
}

Child::Reply Harness::run_lines(std::string_view lines, Terms terms) {
  has_run_ = true;
  if (!target_.command) {
    Child::Reply reply;
    reply.lines = target_.body(lines);
    return reply;
  }
  child().send(lines);
  // A device's kernels are compiled as they are first called.
  const Int beyond_the_usual = std::max<Int>(settings_.max_cells - generated_cells, 0);
  const Seconds allowed = deadline(beyond_the_usual, !target_.device.empty(), terms.is_brief);
  Child::Reply reply =
      child().receive([&](std::size_t) { return allowed; }, [] { return Stop::no; });
  slowest_step_ = std::max(slowest_step_, reply.slowest_step);
  if (reply.death || reply.is_full) {
    dying_words_ = child().last_words();
    restart();
  }
  return reply;
}

Verdict Harness::without_our_cap(const Trial& trial, const Profile& profile, Terms terms,
                                 Verdict crash) {
  try {
    return recurrence_of(*this, {&trial, 1}, profile, {.terms = {terms.is_brief, false}}).verdict;
  } catch (const UsageError&) {
    // A subject that its death keeps from starting again has truly died.
    return crash;
  }
}

void Harness::acquit_optimiser(const Trial& trial, const Profile& profile, Terms terms,
                               Verdict& verdict) {
  if (!declaration_.optimises || !verdict.failure || trial.program.setup.is_unoptimised) return;
  Trial plain = trial;
  plain.program.setup.is_unoptimised = true;
  plain.program.setup.attachments.clear();
  try {
    Verdict without = run(plain, profile, terms);
    if (without.failure) verdict = {.skipped = "the runtime fails it without the optimiser too"};
    if (without.skipped) verdict = std::move(without);
  } catch (const Stopped&) {
    verdict = {.skipped = "the run was stopped"};
  }
}

std::vector<Verdict> Harness::run(std::span<const Trial> trials, const Profile& profile,
                                  Terms terms, const std::function<void()>& meanwhile) {
  std::vector<Verdict> verdicts =
      run_batch(trials, profile, terms, [&] { return stop(); }, meanwhile);
  for (std::size_t k = 0; k < verdicts.size(); ++k)
    acquit_optimiser(trials[k], profile, terms, verdicts[k]);
  return verdicts;
}

std::pair<std::size_t, Verdict> Harness::run_through(std::span<const Trial> trials,
                                                     const Profile& profile, Terms terms) {
  const auto only_now = [&] { return stop() == Stop::now ? Stop::now : Stop::no; };
  std::vector<Verdict> verdicts = run_batch(trials, profile, terms, only_now);
  if (verdicts.size() < trials.size() && (verdicts.empty() || only_now() == Stop::now))
    throw Stopped();
  acquit_optimiser(trials[verdicts.size() - 1], profile, terms, verdicts.back());
  return {verdicts.size() - 1, std::move(verdicts.back())};
}

Verdict Harness::run(const Trial& trial, const Profile& profile, Terms terms) {
  return run_through({&trial, 1}, profile, terms).second;
}

std::string Harness::last_words() { return child_ ? child_->last_words() : dying_words_; }

}  // namespace tensorlaws::detail
