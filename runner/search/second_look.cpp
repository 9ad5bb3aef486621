#include "runner/search/second_look.hpp"

#include <chrono>
#include <vector>

namespace tensorlaws::detail {
namespace {

using Clock = std::chrono::steady_clock;

/// Takes the steps that are known to be undefined behaviour out of trials.
class Defuser {
 public:
  Defuser(const Known& known, const Scope& scope) : known_(known), scope_(scope) {}

  /// The title of a finding that some step has met.
  const std::string* suspect() const { return suspect_; }

  /// With `keep_tensors` a step that makes a tensor stays, so that those which use it are checked.
  void add(const Trial& trial, bool keep_tensors, std::vector<Trial>& trials) {
    Forecaster forecaster(scope_);
    Program rest{.steps = {}, .setup = trial.program.setup};
    for (std::size_t k = 0; k < trial.forecasts.size(); ++k) {
      const Step& step = trial.program.steps[k];
      const bool stays = keep_tensors && makes_tensor(step.op) && !trial.forecasts[k].refusal;
      const std::string* title = stays ? nullptr : known_.undefined_at(trial, k, scope_.profile);
      if (title) suspect_ = title;
      if (title || forecaster.shapes().missing_input(step)) continue;
      rest.steps.push_back({step.op, step.in, step.out, {}, step.constant});
      forecaster.add(step, forecaster.forecast(step));
    }
    if (rest.steps.size() == trial.forecasts.size()) {
      trials.push_back(trial);
    } else if (!rest.steps.empty()) {
      trials.push_back({std::move(rest), std::move(forecaster).forecasts()});
    }
  }

 private:
  const Known& known_;
  const Scope& scope_;
  const std::string* suspect_ = nullptr;
};

/// What the last of `trials` gives in a fresh process, or an earlier one that kills it.
Ruling afresh(Harness& harness, const Known& known, std::span<const Trial> trials) {
  const Profile& profile = harness.scope().profile;
  harness.restart();
  auto [last, verdict] = harness.run_through(trials, profile, Patience::full);
  if (!verdict.failure) return {std::move(verdict)};
  const Diagnosis diagnosis =
      harness.diagnose(trials[last], profile, *verdict.failure, Patience::full);
  return {std::move(verdict), diagnosis, known.excuse(diagnosis)};
}

}  // namespace

Ruling second_look(Harness& harness, const Laws& laws, const Known& known, const Trial& trial,
                   std::span<const CaseId> history, Ruling first) {
  const bool hung = first.diagnosis.signature.kind == FailureKind::hang;
  if (!hung && !known.has_undefined()) return first;
  Defuser defuser(known, harness.scope());
  std::vector<Trial> trials;
  for (const CaseId id : history) defuser.add(trial_of(harness, laws, id), false, trials);
  const std::size_t earlier = trials.size();
  const Step& failed = trial.program.steps[first.verdict.failure.value().step];
  defuser.add(trial, role_of(failed.op) != Role::source, trials);
  if ((!hung && !defuser.suspect()) || trials.size() == earlier) return first;

  try {
    const auto start = Clock::now();
    Ruling again = afresh(harness, known, std::span(trials).last(1));
    const auto stands = [&] { return again.verdict.failure && !again.excuse; };
    // The process that has paid for a compilation is the one to go on with.
    if (hung && !again.verdict.failure && Clock::now() - start > harness.settings().deadline)
      return again;
    const bool is_alone = stands() && !defuser.suspect();
    if (!stands() && earlier > 0) again = afresh(harness, known, trials);
    harness.restart();
    if (stands()) return is_alone ? again : first;
    first.excuse = again.excuse ? again.excuse : defuser.suspect();
    return first.excuse ? first : Ruling{};
  } catch (const UsageError&) {
    // A failure that cannot be tried again is not dropped.
    return first;
  }
}

}  // namespace tensorlaws::detail
