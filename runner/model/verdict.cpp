#include "runner/model/verdict.hpp"

#include <algorithm>
#include <iterator>
#include <span>

#include "runner/model/blame.hpp"
#include "runner/model/compiled.hpp"

namespace tensorlaws::detail {
namespace {

std::optional<std::string> excuse(const Observation& seen, const Step& step,
                                  const Forecast& forecast) {
  if (seen.outcome == Outcome::unsupported) return "unsupported: " + seen.message;
  const bool declined = seen.outcome == Outcome::refused ||
                        (seen.outcome == Outcome::out_of_memory && forecast.oversized);
  if (!declined || !forecast.may_refuse) return std::nullopt;
  if (forecast.oversized) return "it refused a huge empty shape, as it may";
  return std::holds_alternative<op::Pad>(step.op) ? "it refused a wide pad, as it may"
                                                  : "it refused to transpose a scalar, as it may";
}

/// Orders the failures of different choices: the best explains the most.
std::pair<std::size_t, std::size_t> explained(const Failure& failure, const Observation& seen) {
  std::size_t same = 0;
  if (failure.expected.cells && seen.cells) {
    const std::size_t count = std::min(failure.expected.cells->size(), seen.cells->size());
    for (std::size_t i = 0; i < count; ++i)
      same += (*failure.expected.cells)[i] == (*seen.cells)[i];
  }
  return {failure.step, same};
}

Observation as_expected(Observation seen, const Expect& expect, const Encoding& encoding) {
  if (expect.refused) return {Outcome::refused, *expect.refused};
  seen.outcome = Outcome::done;
  if (expect.dims) seen.dims = expect.dims;
  if (expect.values) seen.cells = encoding.elements(expand(*expect.values));
  if (const auto& value = expect.value)
    seen.value = *value ? std::optional(encoding.element(**value)) : std::nullopt;
  return seen;
}

void blame(Failure& failure, const Trial& trial, std::size_t culprit) {
  failure.culprit = culprit;
  failure.signature.op = trial.program.steps[culprit].op.index();
  failure.signature.refusal_code =
      static_cast<int>(trial.forecasts[culprit].refusal.value_or(Error{}));
}

/// The observations before the first whose outcome does not exist.
std::size_t steps_reported(const Trace& seen) {
  const auto is_garbled = [](const Observation& one) {
    return one.outcome < Outcome::done || one.outcome > Outcome::unusable;
  };
  return std::ranges::find_if(seen, is_garbled) - seen.begin();
}

}  // namespace

std::optional<FailureKind> difference(const Observation& expected, const Observation& seen,
                                      const Forecast& forecast, bool codes) {
  if (seen.outcome == Outcome::misbehaved) return FailureKind::cells;
  if (seen.outcome == Outcome::blundered) return FailureKind::wrong_refusal;
  if (seen.outcome == Outcome::out_of_memory && !forecast.oversized) return FailureKind::crash;
  if (expected.outcome == Outcome::refused) {
    if (seen.outcome == Outcome::done) return FailureKind::wrong_acceptance;
    const bool code_matters = codes && expected.code != Expect::any_code;
    if (code_matters && seen.code != expected.code) return FailureKind::wrong_refusal;
    return std::nullopt;
  }
  if (seen.outcome != Outcome::done) return FailureKind::wrong_refusal;
  if (seen.dims != expected.dims || (seen.numel && seen.numel != expected.numel))
    return FailureKind::shape;
  if (!seen.dtype.empty() && !expected.dtype.empty() && seen.dtype != expected.dtype)
    return FailureKind::type;
  if (seen.value != expected.value || seen.cells != expected.cells) return FailureKind::cells;
  return std::nullopt;
}

namespace {

Verdict judge_one_call(const Trial& trial, const Profile& profile, const Oracle& oracle,
                       Trace seen) {
  if (trial.program.setup.calls > 0) seen = completed(trial, std::move(seen));
  seen.resize(std::min(steps_reported(seen), trial.forecasts.size()));
  Verdict verdict;
  std::size_t judged = 0;
  while (judged < seen.size() &&
         !(verdict.skipped =
               excuse(seen[judged], trial.program.steps[judged], trial.forecasts[judged]))) {
    ++judged;
  }
  verdict.ends_in_a_right_refusal = verdict.skipped && seen[judged].outcome != Outcome::unsupported;

  for (std::size_t choice = 0; choice < oracle.choices(); ++choice) {
    Trace expected = oracle.trace(choice);
    std::optional<Failure> failure;
    for (std::size_t k = 0; k < judged && !failure; ++k) {
      if (const auto kind =
              difference(expected[k], seen[k], trial.forecasts[k], profile.error_codes)) {
        failure = failure_at(trial, k, *kind);
        failure->expected = std::move(expected[k]);
      }
    }
    if (!failure && !verdict.skipped && judged < trial.forecasts.size()) {
      verdict.failure = failure_at(trial, judged, FailureKind::crash);
      verdict.failure->seen.message = "it gave no result";
      return verdict;
    }
    if (!failure) {
      verdict.failure = verdict.skipped ? std::nullopt : broken_claim(trial, profile, seen);
      return verdict;
    }
    if (!verdict.failure || explained(*failure, seen[failure->step]) >
                                explained(*verdict.failure, seen[verdict.failure->step])) {
      verdict.failure = std::move(failure);
    }
  }
  Failure& closest = verdict.failure.value();
  const auto is_change = [](const Step& step) { return writes_cells(step.op); };
  if (closest.signature.kind == FailureKind::cells && !trial.program.setup.is_huge &&
      std::ranges::any_of(std::span(trial.program.steps).first(closest.step), is_change)) {
    if (const auto sharer = wrong_sharer(trial, profile, seen, closest.step))
      blame(closest, trial, *sharer);
  }
  closest.seen = std::move(seen[closest.step]);
  return {.failure = std::move(closest)};
}

}  // namespace

Verdict judge(const Trial& trial, const Profile& profile, const Oracle& oracle, Trace seen) {
  const std::vector<Step>& steps = trial.program.steps;
  Trace of_first_call;
  if (trial.program.setup.calls > 1 && seen.size() > steps.size()) {
    of_first_call.resize(std::ranges::count_if(
        steps, [](const Step& step) { return role_of(step.op) != Role::look; }));
    std::move(seen.begin() + std::ssize(steps), seen.end(), std::back_inserter(of_first_call));
  }
  Verdict verdict = judge_one_call(trial, profile, oracle, std::move(seen));
  if (of_first_call.empty() || verdict.failure || verdict.skipped) return verdict;
  const Trial first = first_call_of(trial);
  verdict = judge_one_call(first, profile, Oracle(first, profile), std::move(of_first_call));
  if (verdict.failure) verdict.failure->is_of_first_call = true;
  return verdict;
}

bool may_be_aftermath(const Trial& trial, const Failure& failure) {
  return failure.signature.kind == FailureKind::crash ||
         role_of(trial.program.steps[failure.culprit].op) == Role::source;
}

std::optional<Failure> broken_claim(const Trial& trial, const Profile& profile, const Trace& seen) {
  const auto broken = [&](std::size_t k, Observation expected) -> std::optional<Failure> {
    if (!difference(expected, seen.at(k), trial.forecasts[k], profile.error_codes))
      return std::nullopt;
    Failure failure = failure_at(trial, k, FailureKind::claim);
    failure.expected = std::move(expected);
    failure.seen = seen[k];
    return failure;
  };
  for (std::size_t k = 0; k < trial.program.steps.size(); ++k) {
    const auto& expect = trial.program.steps[k].expect;
    if (!expect) continue;
    if (auto failure = broken(k, as_expected(seen.at(k), *expect, trial.program.setup.encoding)))
      return failure;
  }
  for (const auto& [first, second] : trial.program.agreements) {
    Observation expected = seen.at(first);
    expected.dims = seen.at(second).dims;
    if (auto failure = broken(second, std::move(expected))) return failure;
  }
  return std::nullopt;
}

Failure failure_at(const Trial& trial, std::size_t step, FailureKind kind) {
  Failure failure{{.kind = kind}, step};
  blame(failure, trial,
        trial.forecasts[step].refusal ? step : culprit_of(trial.program, step, kind));
  return failure;
}

bool is_on_other_shapes(const Trial& trial, const Failure& failure) {
  return failure.is_of_first_call && trial.program.setup.resize;
}

Diagnosis diagnosis_of(const Trial& trial, const Profile& profile, const Failure& failure) {
  if (is_on_other_shapes(trial, failure))
    return diagnosis_of(first_call_of(trial), profile, failure);
  const FailureKind kind = failure.signature.kind;
  return {failure.signature,
          traits_of(trial, failure.culprit, profile),
          request_kind_of(trial, failure.culprit),
          failure.seen.message,
          failure.culprit,
          all_traits_of(trial, failure.culprit, profile),
          kind == FailureKind::hang ||
              (kind == FailureKind::crash && failure.seen.outcome != Outcome::out_of_memory)};
}

}  // namespace tensorlaws::detail
