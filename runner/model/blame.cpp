#include "runner/model/blame.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>
#include <vector>

namespace tensorlaws::detail {
namespace {

constexpr Int most_undecided = 10;

/// The steps that bear on a failure, up to the looks that come with it: the writes that might
/// reach the wrong tensor, and all that makes or shows a tensor from which those derive.
std::vector<std::size_t> steps_behind(const std::vector<Step>& steps, std::size_t failed,
                                      std::size_t observed, const Step* only_write = nullptr) {
  std::size_t end = failed + 1;
  while (end < observed && role_of(steps[end].op) == Role::look) ++end;
  // Tensors can share cells only if they derive from one source.
  std::map<Slot, Slot> source_of;
  for (const Step& step : steps) {
    if (makes_tensor(step.op))
      source_of[step.out] =
          role_of(step.op) == Role::source ? step.out : source_of[target_of(step)];
  }
  std::set<Slot> tensors{shown_by(steps[failed])};
  const auto bears = [&](const Step& step) {
    if (role_of(step.op) != Role::change && tensors.contains(shown_by(step))) return true;
    if (!writes_cells(step.op)) return false;
    if (only_write && &step != only_write) return false;
    return std::ranges::any_of(
        tensors, [&](Slot slot) { return source_of[slot] == source_of[target_of(step)]; });
  };
  for (std::size_t known = 0; std::exchange(known, tensors.size()) != tensors.size();) {
    for (std::size_t k = end; k-- > 0;) {
      if (bears(steps[k])) for_each_input(steps[k], [&](Slot slot) { tensors.insert(slot); });
    }
  }
  std::vector<std::size_t> behind;
  for (std::size_t k = 0; k < end; ++k) {
    if (bears(steps[k])) behind.push_back(k);
  }
  return behind;
}

/// The forecasts of `steps`, if those like `kind` might share or not. One that no strides can
/// express might do so by handing back its input, as a concat of one tensor tempts a library to.
Forecasts with_sharing_in_doubt(const std::vector<Step>& steps, const Op& kind,
                                const Profile& profile) {
  Scope lenient{profile};
  const auto entry = sharing_of(kind).entry;
  lenient.profile.aliasing.*(entry ? entry : &Aliasing::reshape) = Alias::may;
  Forecaster forecaster(lenient);
  for (Step step : steps) {
    const Forecast forecast = forecaster.forecast(step);
    const bool keeps_count =
        cell_count(forecast.dims) == cell_count(forecaster.shapes().first_input(step));
    if (!entry && step.op.index() == kind.index() && keeps_count && !step.op.into)
      step.op = op::Reshape{};
    forecaster.add(step, forecast);
  }
  return forecaster.take_forecasts();
}

struct SharerSearch {
  std::optional<std::size_t> sharer;
  bool had_too_many_ways = false;
};

/// The step of `behind` whose sharing, or failure to share, explains all that those steps saw.
SharerSearch sharer_among(const std::vector<std::size_t>& behind, const Trial& trial,
                          const Profile& profile, const Trace& seen) {
  Trial doubted{{.steps = {}, .setup = trial.program.setup}};
  std::vector<Step>& steps = doubted.program.steps;
  for (const std::size_t k : behind) steps.push_back(trial.program.steps[k]);
  const auto is_explained = [&] {
    const Oracle oracle(doubted, profile);
    for (std::size_t choice = 0; choice < oracle.choices(); ++choice) {
      const Trace expected = oracle.trace(choice);
      std::size_t k = 0;
      while (k < behind.size() &&
             !difference(expected[k], seen[behind[k]], doubted.forecasts[k], false))
        ++k;
      if (k == behind.size()) return true;
    }
    return false;
  };

  SharerSearch search;
  for (const Op& kind : blank_ops()) {
    const auto is_kind = [&](const Step& step) { return step.op.index() == kind.index(); };
    if (role_of(kind) != Role::layout || alias_of(kind, profile.aliasing) == Alias::may ||
        std::ranges::none_of(steps, is_kind))
      continue;
    doubted.forecasts = with_sharing_in_doubt(steps, kind, profile);
    if (std::ranges::count(doubted.forecasts, true, &Forecast::undecided) > most_undecided) {
      search.had_too_many_ways = true;
      continue;
    }
    if (!is_explained()) continue;

    for (std::size_t k = 0; k < steps.size(); ++k) {
      if (is_kind(steps[k]) && std::exchange(doubted.forecasts[k].undecided, false) &&
          !is_explained())
        return {.sharer = behind[k]};
    }
  }
  return search;
}

}  // namespace

std::size_t culprit_of(const Program& program, std::size_t step, FailureKind kind) {
  const Step& look = program.steps[step];
  if (role_of(look.op) != Role::look) return step;
  // Going back: the last write, or whatever came since the tensor was made or last seen right.
  std::optional<std::size_t> latest;
  for (std::size_t k = step; k-- > 0;) {
    const Step& earlier = program.steps[k];
    if (makes_tensor(earlier.op) && earlier.out == look.in) return k;
    // A write gives no tensor a shape or strides on which reading it could hang.
    if (kind == FailureKind::hang) continue;
    if (writes_cells(earlier.op)) return k;
    if (std::holds_alternative<op::Inspect>(earlier.op)) {
      if (earlier.in == look.in) return latest.value_or(step);
    } else if (!latest) {
      latest = k;
    }
  }
  return step;
}

std::optional<std::size_t> wrong_sharer(const Trial& trial, const Profile& profile,
                                        const Trace& seen, std::size_t failed) {
  const std::vector<Step>& steps = trial.program.steps;
  const std::vector<std::size_t> behind = steps_behind(steps, failed, seen.size());
  const SharerSearch search = sharer_among(behind, trial, profile, seen);
  if (search.sharer || !search.had_too_many_ways) return search.sharer;
  // One write alone brings in fewer tensors, and so fewer ways to share.
  for (const std::size_t k : behind) {
    if (!writes_cells(steps[k].op)) continue;
    const std::vector<std::size_t> few = steps_behind(steps, failed, seen.size(), &steps[k]);
    if (few.size() == behind.size()) continue;
    if (const auto sharer = sharer_among(few, trial, profile, seen).sharer) return sharer;
  }
  return std::nullopt;
}

}  // namespace tensorlaws::detail
