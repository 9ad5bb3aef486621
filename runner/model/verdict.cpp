#include "runner/model/verdict.hpp"

#include <algorithm>
#include <utility>

namespace tensorlaws::detail {
namespace {

std::optional<FailureKind> difference(const Observation& expected, const Observation& seen,
                                      const Forecast& forecast, bool codes) {
  if (seen.outcome == Outcome::misbehaved) return FailureKind::cells;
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
  if (seen.value != expected.value || seen.cells != expected.cells) return FailureKind::cells;
  return std::nullopt;
}

std::optional<std::string> excuse(const Observation& seen, const Forecast& forecast) {
  if (seen.outcome == Outcome::unsupported) return "unsupported: " + seen.message;
  const bool declined = seen.outcome == Outcome::refused ||
                        (seen.outcome == Outcome::out_of_memory && forecast.oversized);
  if (!declined || !forecast.may_refuse) return std::nullopt;
  return forecast.oversized ? "it refused a huge empty shape, as it may"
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

Observation as_expected(Observation seen, const Expect& expect) {
  if (expect.refused) return {Outcome::refused, *expect.refused};
  seen.outcome = Outcome::done;
  if (expect.dims) seen.dims = expect.dims;
  if (expect.values) seen.cells = expand(*expect.values);
  if (expect.value) seen.value = *expect.value;
  return seen;
}

/// The step most likely at fault when `step` goes wrong. A step that only looks seldom is.
std::size_t culprit_of(const Program& program, std::size_t step) {
  const Step& look = program.steps[step];
  if (role_of(look.op) != Role::look) return step;
  // Going back: the last write, or whatever came since the tensor was made or last seen right.
  std::optional<std::size_t> latest;
  for (std::size_t k = step; k-- > 0;) {
    const Step& earlier = program.steps[k];
    if (role_of(earlier.op) == Role::change) return k;
    if (makes_tensor(earlier.op) && earlier.out == look.in) return k;
    if (std::holds_alternative<op::Inspect>(earlier.op)) {
      if (earlier.in == look.in) return latest.value_or(step);
    } else if (!latest) {
      latest = k;
    }
  }
  return step;
}

}  // namespace

Verdict judge(const Trial& trial, const Profile& profile, const Oracle& oracle, Trace seen) {
  Verdict verdict;
  std::size_t judged = 0;
  while (judged < seen.size() &&
         !(verdict.skipped = excuse(seen[judged], trial.forecasts[judged]))) {
    ++judged;
  }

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
  closest.seen = std::move(seen[closest.step]);
  return {.failure = std::move(closest)};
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
    if (auto failure = broken(k, as_expected(seen.at(k), *expect))) return failure;
  }
  for (const auto& [first, second] : trial.program.agreements) {
    Observation expected = seen.at(first);
    expected.dims = seen.at(second).dims;
    if (auto failure = broken(second, std::move(expected))) return failure;
  }
  return std::nullopt;
}

Failure failure_at(const Trial& trial, std::size_t step, FailureKind kind) {
  const std::size_t culprit =
      trial.forecasts[step].refusal ? step : culprit_of(trial.program, step);
  const auto refusal = trial.forecasts[culprit].refusal;
  return {{trial.program.steps[culprit].op.index(), kind, refusal ? static_cast<int>(*refusal) : 0},
          step};
}

}  // namespace tensorlaws::detail
