#include "runner/search/second_look.hpp"

#include <vector>

#include "runner/isolation/diagnosis.hpp"
#include "runner/isolation/recurrence.hpp"

namespace tensorlaws::detail {
namespace {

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

}  // namespace

const std::string* second_look(Harness& harness, const Laws& laws, const Known& known,
                               const Trial& trial, std::span<const CaseId> history,
                               const Failure& failure) {
  if (!known.has_undefined()) return nullptr;
  const Profile& profile = harness.scope().profile;
  Defuser defuser(known, harness.scope());
  std::vector<Trial> trials;
  for (const CaseId id : history) defuser.add(trial_of(harness, laws, id), false, trials);
  const std::size_t earlier = trials.size();
  defuser.add(trial, role_of(trial.program.steps[failure.step].op) != Role::source, trials);
  if (!defuser.suspect() || trials.size() == earlier) return nullptr;

  const std::string* title = defuser.suspect();
  const auto stands_in = [&](std::span<const Trial> sent) {
    const Recurrence again = recurrence_of(harness, sent, profile);
    if (!again.verdict.failure) return false;
    const std::string* excuse =
        known.excuse(diagnose(harness, sent[again.trial], profile, *again.verdict.failure));
    if (excuse) title = excuse;
    return excuse == nullptr;
  };
  try {
    const bool stands = stands_in(std::span(trials).last(1)) || (earlier > 0 && stands_in(trials));
    return stands ? nullptr : title;
  } catch (const UsageError&) {
    // A failure that cannot be tried again is not dropped.
    return nullptr;
  }
}

}  // namespace tensorlaws::detail
