#include "runner/isolation/harness.hpp"

#include <algorithm>

#include "runner/isolation/handshake.hpp"
#include "runner/isolation/worker.hpp"
#include "runner/model/inspection.hpp"

namespace tensorlaws::detail {
namespace {

/// Looking at every tensor after every step takes time that grows as the square of the steps.
constexpr std::size_t most_steps_diagnosed = 100;

std::pair<std::size_t, bool> likeness(const Trial& trial, std::size_t step) {
  return {trial.program.steps[step].op.index(), !trial.forecasts[step].refusal};
}

}  // namespace

Harness::Harness(Target target, Settings settings)
    : target_(std::move(target)), settings_(std::move(settings)) {
  if (target_.subject && !settings_.isolate) target_.command.reset();
  // One in this process goes through a handshake too, so that a bad profile is refused either way.
  declaration_ = target_.subject ? read_handshake(handshake_of(target_.subject->declaration()))
                                 : worker().declaration();
  scope_ = {declaration_.profile, declaration_.operations, settings_.max_cells};
}

Harness::~Harness() = default;

Worker& Harness::worker() {
  if (!worker_) worker_ = std::make_unique<Worker>(target_.command.value(), settings_.memory_mib);
  return *worker_;
}

void Harness::restart() {
  if (has_run_) worker_.reset();
  has_run_ = false;
}

Seconds Harness::deadline(const Trial& trial, std::size_t step) const {
  const bool suspect = hung_.contains(likeness(trial, step));
  const Seconds base = suspect ? std::min(settings_.deadline, Seconds(0.2)) : settings_.deadline;
  // A slow library is not a hung one, so a large case gets longer.
  return base * (1 + static_cast<double>(cells_touched(trial)) / generated_cells);
}

void Harness::expect_hang(const Trial& trial, std::size_t step) {
  hung_.insert(likeness(trial, step));
}

std::vector<Verdict> Harness::run(std::span<const Trial> trials, const Profile& profile) {
  std::vector<Verdict> verdicts;
  verdicts.reserve(trials.size());
  has_run_ = true;
  if (!target_.command) {
    for (const Trial& trial : trials) {
      Trace seen = target_.subject->run(trial.program, trial.forecasts, profile, progress_);
      verdicts.push_back(judge(trial, profile, Oracle(trial, profile), std::move(seen)));
    }
    return verdicts;
  }

  // The reference works while the subject does.
  worker().send(trials, profile);
  std::vector<Oracle> oracles;
  oracles.reserve(trials.size());
  for (const Trial& trial : trials) oracles.emplace_back(trial, profile);
  const auto within = [&](std::size_t k, std::size_t step) {
    return std::min(step, trials[k].forecasts.size() - 1);
  };
  auto [traces, death] = worker().receive(
      [&](std::size_t k, std::size_t step) { return deadline(trials[k], within(k, step)); });

  for (std::size_t k = 0; k < traces.size(); ++k) {
    traces[k].resize(std::min(traces[k].size(), trials[k].forecasts.size()));
    verdicts.push_back(judge(trials[k], profile, oracles[k], std::move(traces[k])));
  }
  if (death) {
    const Trial& fatal = trials[traces.size()];
    const std::size_t step = within(traces.size(), death->step);
    Failure failure = failure_at(fatal, step, death->hung ? FailureKind::hang : FailureKind::crash);
    failure.seen.message = death->how;
    verdicts.push_back({.failure = std::move(failure)});
    if (death->hung) expect_hang(fatal, step);
    dying_words_ = worker().last_words();
    restart();
  }
  return verdicts;
}

Verdict Harness::run(const Trial& trial, const Profile& profile) {
  return std::move(run({&trial, 1}, profile).front());
}

Signature Harness::diagnose(const Trial& trial, const Profile& profile, const Failure& failure) {
  const bool plain = role_of(trial.program.steps[failure.step].op) != Role::look ||
                     trial.forecasts[failure.step].refusal ||
                     failure.signature.kind == FailureKind::claim;
  if (plain || trial.forecasts.size() > most_steps_diagnosed) return failure.signature;
  const auto closer = run(inspect_throughout(trial), profile).failure;
  // A fault of laziness goes away when it is watched.
  if (!closer) return failure.signature;
  // Undefined behaviour may show in another way there, and is still that step's.
  return {closer->signature.op, failure.signature.kind, closer->signature.refusal_code};
}

std::string Harness::last_words() {
  if (!target_.command) return progress_.note.data();
  return worker_ ? worker_->last_words() : dying_words_;
}

}  // namespace tensorlaws::detail
