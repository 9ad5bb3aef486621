#include "runner/isolation/diagnosis.hpp"

#include <algorithm>

#include <tensorlaws/reference/steps.hpp>

#include "runner/isolation/recurrence.hpp"
#include "runner/model/compiled.hpp"
#include "runner/model/inspection.hpp"

namespace tensorlaws::detail {
namespace {

/// The step of `trial` that is step `k` of `closer`, which has the same tensors and writes.
std::size_t step_behind(const Trial& trial, const Trial& closer, std::size_t k) {
  const Step& wanted = closer.program.steps[k];
  const auto is_alike = [&](const Step& step) {
    return step.op.index() == wanted.op.index() && shown_by(step) == shown_by(wanted);
  };
  auto earlier = std::ranges::count_if(std::span(closer.program.steps).first(k), is_alike);
  const std::vector<Step>& steps = trial.program.steps;
  const auto found = std::ranges::find_if(
      steps, [&](const Step& step) { return is_alike(step) && earlier-- == 0; });
  return found == steps.end() ? steps.size() - 1 : found - steps.begin();
}

Scope replay_scope_under(const Harness& harness, const Profile& profile) {
  Scope all = harness.replay_scope();
  all.profile = profile;
  return all;
}

class Examination {
 public:
  Examination(Harness& harness, const Trial& trial, const Profile& profile, const Failure& failure)
      : harness_(harness), trial_(trial), profile_(profile), failure_(failure) {}

  std::optional<Diagnosis> run() {
    const bool is_compiled = trial_.program.setup.calls > 0;
    if (auto diagnosis = is_compiled ? without_writes() : std::nullopt) return diagnosis;
    std::optional<Diagnosis> closer = is_compiled ? first_wrong_output() : watched();
    if (!closer || closer->signature.kind == failure_.signature.kind) return closer;
    // An earlier step that goes wrong in another way is the cause only if the failure needs it.
    const auto is_closer = [&](std::size_t k) { return k == closer->step; };
    if (const auto rest = bypassing(trial_, is_closer, scope())) {
      const auto still = failure_of(*rest);
      if (still && still->step == failure_.step && still->signature.kind == failure_.signature.kind)
        return diagnose(harness_, *rest, profile_, *still);
    }
    // Undefined behaviour may show in another way when it is watched, and is still that step's.
    if (is_compiled) return closer;
    const Diagnosis apparent = diagnosis_of(trial_, profile_, failure_);
    closer->signature.kind = apparent.signature.kind;
    closer->message = apparent.message;
    closer->is_fatal = apparent.is_fatal;
    return closer;
  }

 private:
  Scope scope() const { return replay_scope_under(harness_, profile_); }

  /// A compiled write cannot be watched, so it is cleared only by doing without it.
  std::optional<Diagnosis> without_writes() {
    Program program = trial_.program;
    if (trial_.forecasts.back().refusal ||
        std::ranges::none_of(program.steps, writes_cells, &Step::op))
      return std::nullopt;
    std::erase_if(program.steps, [](const Step& step) { return role_of(step.op) == Role::change; });
    for (Step& step : program.steps) step.op.into.reset();
    program.agreements.clear();
    for (Step& step : program.steps) step.expect.reset();
    const auto rest = admit(std::move(program), scope(), replayed_undecided_limit);
    const auto still = rest ? failure_of(*rest) : std::nullopt;
    if (!still || still->signature.kind != failure_.signature.kind) return std::nullopt;
    Diagnosis diagnosis = diagnose(harness_, *rest, profile_, *still);
    diagnosis.step = step_behind(trial_, *rest, diagnosis.step);
    return diagnosis;
  }

  std::optional<Failure> failure_of(const Trial& trial) {
    const auto is_the_same = [&](const Failure& other) {
      return may_be_aftermath(trial_, failure_) && other.signature.kind == failure_.signature.kind;
    };
    return own_verdict(harness_, trial, profile_, terms_for(failure_.signature.kind), is_the_same)
        .failure;
  }

  std::optional<Diagnosis> diagnosis_in(const Trial& closer) {
    const auto failure = failure_of(closer);
    if (!failure) return std::nullopt;
    Diagnosis diagnosis = diagnosis_of(closer, profile_, *failure);
    diagnosis.step = step_behind(trial_, closer, failure->culprit);
    return diagnosis;
  }

  /// A fault of laziness goes away when it is watched, and then there is no diagnosis.
  std::optional<Diagnosis> watched() { return diagnosis_in(inspect_throughout(trial_)); }

  /// For a compiler: the first tensor that fails when it is the one output.
  std::optional<Diagnosis> first_wrong_output() {
    const Step& shown = trial_.program.steps[failure_.step];
    const FailureKind kind = failure_.signature.kind;
    // A wrong output has its cause among the tensors that it comes from. A refusal may have any.
    const bool is_wrong =
        role_of(shown.op) == Role::look &&
        (kind == FailureKind::cells || kind == FailureKind::shape || kind == FailureKind::type);
    const Trial suspects = is_wrong ? with_outputs(trial_, {shown_by(shown)}) : trial_;
    Slots tensors = tensors_of(suspects);
    for (const Step& step : suspects.program.steps) {
      if (is_input(step)) std::erase(tensors, step.out);
    }
    tensors.resize(std::min<std::size_t>(tensors.size(), most_compiled_steps));
    for (const Slot tensor : tensors) {
      const Trial part = with_outputs(suspects, {tensor});
      const bool is_whole =
          part.forecasts.size() == trial_.forecasts.size() && !trial_.forecasts.back().refusal;
      if (is_whole) break;
      if (auto diagnosis = diagnosis_in(part)) return diagnosis;
    }
    return std::nullopt;
  }

  Harness& harness_;
  const Trial& trial_;
  const Profile& profile_;
  const Failure& failure_;
};

}  // namespace

std::optional<Trial> bypassing(const Trial& trial,
                               const std::function<bool(std::size_t)>& is_chosen,
                               const Scope& scope) {
  Program program = trial.program;
  bool has_changed = false;
  for (std::size_t k = 0; k < trial.forecasts.size(); ++k) {
    const Forecast& forecast = trial.forecasts[k];
    Op& op = program.steps[k].op;
    if (!is_chosen(k) || role_of(op) != Role::layout || forecast.refusal) continue;
    const auto pattern =
        program.setup.is_huge ? Recipe::Pattern::cycling : Recipe::Pattern::counting;
    op = op::FromValues{forecast.dims, Recipe{pattern, cell_count(forecast.dims)}};
    has_changed = true;
  }
  if (!has_changed) return std::nullopt;
  program.agreements.clear();
  for (Step& step : program.steps) step.expect.reset();
  auto admitted = admit(std::move(program), scope, replayed_undecided_limit);
  return admitted ? std::optional(std::move(*admitted)) : std::nullopt;
}

bool fails_by_itself(Harness& harness, const Trial& trial, const Diagnosis& diagnosis) {
  const Profile& profile = harness.scope().profile;
  const auto is_another_like_it = [&](std::size_t k) {
    return k != diagnosis.step && trial.program.steps[k].op.index() == diagnosis.signature.op;
  };
  const Trial alone =
      bypassing(trial, is_another_like_it, replay_scope_under(harness, profile)).value_or(trial);
  const FailureKind kind = diagnosis.signature.kind;
  return static_cast<bool>(
      recurrence_of(harness, {&alone, 1}, profile, {.terms = terms_for(kind)}, of_kind(kind)));
}

bool may_have_an_earlier_cause(const Trial& trial, const Failure& failure) {
  const FailureKind kind = failure.signature.kind;
  if (kind == FailureKind::claim) return false;
  // A huge trial has few steps, and to meet a hang or a crash again could take minutes.
  if (trial.program.setup.is_huge && kind != FailureKind::cells) return false;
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

Diagnosis diagnose(Harness& harness, const Trial& trial, const Profile& profile,
                   const Failure& failure) {
  Diagnosis apparent = diagnosis_of(trial, profile, failure);
  if (!may_have_an_earlier_cause(trial, failure)) return apparent;
  try {
    return Examination(harness, trial, profile, failure).run().value_or(apparent);
  } catch (const UsageError&) {
    return apparent;
  }
}

}  // namespace tensorlaws::detail
