#include "runner/model/inspection.hpp"

#include <algorithm>
#include <map>

namespace tensorlaws::detail {

namespace {

/// Looking at every tensor after every step takes time that grows as the square of the steps.
constexpr std::size_t most_tensors_watched = 32;

void note_if_made(const Trial& trial, std::size_t k, std::map<Slot, Ints>& live) {
  const Step& step = trial.program.steps[k];
  if (makes_tensor(step.op) && !trial.forecasts[k].refusal)
    live[step.out] = trial.forecasts[k].dims;
}

void inspect_all(Trial& trial, const std::map<Slot, Ints>& live) {
  for (const auto& [slot, dims] : live) {
    trial.program.steps.push_back({op::Inspect{}, slot});
    trial.forecasts.push_back({.dims = dims});
  }
}

}  // namespace

Trial inspect_throughout(const Trial& trial) {
  Trial looking{{.steps = {}, .setup = trial.program.setup}};
  std::map<Slot, Ints> live;
  for (std::size_t k = 0; k < trial.forecasts.size(); ++k) {
    const Step& step = trial.program.steps[k];
    if (std::holds_alternative<op::Inspect>(step.op)) continue;
    looking.program.steps.push_back({step.op, step.in, step.out});
    looking.forecasts.push_back(trial.forecasts[k]);
    note_if_made(trial, k, live);
    if (live.size() <= most_tensors_watched) {
      inspect_all(looking, live);
      continue;
    }
    std::map<Slot, Ints> touched;
    const auto add = [&](Slot slot) {
      if (const auto found = live.find(slot); found != live.end()) touched.insert(*found);
    };
    add(shown_by(step));
    if (role_of(step.op) != Role::source) add(step.in);
    inspect_all(looking, touched);
  }
  return looking;
}

Trial inspect_at_the_end(Trial trial) {
  // A look at a huge tensor may cost a copy of it.
  if (trial.program.setup.is_huge && std::ranges::any_of(trial.program.steps, reads_cells))
    return trial;
  std::map<Slot, Ints> live;
  for (std::size_t k = 0; k < trial.forecasts.size(); ++k) note_if_made(trial, k, live);
  const auto& steps = trial.program.steps;
  for (auto last = steps.rbegin(); last != steps.rend() && role_of(last->op) == Role::look;
       ++last) {
    if (reads_cells(*last)) live.erase(last->in);
  }
  inspect_all(trial, live);
  return trial;
}

}  // namespace tensorlaws::detail
