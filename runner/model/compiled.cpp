#include "runner/model/compiled.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <vector>

#include <tensorlaws/reference/steps.hpp>

#include "runner/model/inspection.hpp"

namespace tensorlaws::detail {
namespace {

bool is_look(const Step& step) { return role_of(step.op) == Role::look; }

void add_step(Trial& trial, Step step, Forecast forecast) {
  trial.program.steps.push_back(std::move(step));
  trial.forecasts.push_back(std::move(forecast));
}

}  // namespace

const char* objection_to_compiled(const Trial& trial) {
  const std::vector<Step>& steps = trial.program.steps;
  for (std::size_t k = 0; k + 1 < steps.size(); ++k) {
    if (trial.forecasts[k].refusal) return "a compiler is sent an invalid step only at the end";
    if (is_look(steps[k]) && (!is_look(steps[k + 1]) || trial.forecasts[k + 1].refusal))
      return "a compiled program is looked at only at its end";
  }
  return is_look(steps.back()) || trial.forecasts.back().refusal
             ? nullptr
             : "a compiled program needs an output";
}

tl::expected<Trial, std::string> gathered_for_compiler(Trial trial) {
  const bool was_compiled = trial.program.setup.calls > 0;
  Trial gathered{{.steps = {}, .names = trial.program.names, .setup = trial.program.setup}};
  Trial looks;
  std::set<Slot> looked_at;
  for (std::size_t k = 0; k < trial.forecasts.size(); ++k) {
    Step& step = trial.program.steps[k];
    const bool changes =
        writes_cells(step.op) ? !looked_at.empty() : !is_look(step) && looked_at.contains(step.out);
    if (changes)
      return tl::unexpected<std::string>("a compiled program is looked at only at its end");
    if (is_look(step) || (reads_cells(step) && !was_compiled)) {
      looked_at.insert(shown_by(step));
      add_step(looks, {op::Inspect{}, shown_by(step), {}, step.expect},
               {.dims = trial.forecasts[k].dims});
    }
    if (is_look(step)) continue;
    if (step.expect) step.expect->values.reset();
    add_step(gathered, std::move(step), trial.forecasts[k]);
  }
  if (!gathered.forecasts.back().refusal) {
    for (std::size_t k = 0; k < looks.forecasts.size(); ++k)
      add_step(gathered, looks.program.steps[k], looks.forecasts[k]);
    if (!was_compiled) gathered = inspect_at_the_end(std::move(gathered));
  }
  gathered.program.setup.calls = std::max(gathered.program.setup.calls, 1);
  if (const char* objection = objection_to_compiled(gathered))
    return tl::unexpected<std::string>(objection);
  return gathered;
}

Trial with_outputs(const Trial& trial, const Slots& outputs) {
  const std::vector<Step>& steps = trial.program.steps;
  const auto is_valid = [&](std::size_t k) {
    return !is_look(steps[k]) && !trial.forecasts[k].refusal;
  };
  std::set<Slot> needed(outputs.begin(), outputs.end());
  std::vector<bool> kept(steps.size());
  for (std::size_t k = steps.size(); k-- > 0;) {
    // A write may reach an output through any view.
    kept[k] = is_valid(k) && (writes_cells(steps[k].op) || needed.contains(steps[k].out));
    if (kept[k]) for_each_input(steps[k], [&](Slot slot) { needed.insert(slot); });
  }

  Trial part{{.steps = {}, .setup = trial.program.setup}};
  std::map<Slot, Ints> shapes;
  for (std::size_t k = 0; k < steps.size(); ++k) {
    if (!kept[k]) continue;
    add_step(part, {steps[k].op, steps[k].in, steps[k].out, {}, steps[k].constant},
             trial.forecasts[k]);
    shapes[shown_by(steps[k])] = trial.forecasts[k].dims;
  }
  for (const Slot slot : outputs) add_step(part, {op::Inspect{}, slot}, {.dims = shapes.at(slot)});
  return part;
}

Slots tensors_of(const Trial& trial) {
  Slots made;
  for (std::size_t k = 0; k < trial.forecasts.size(); ++k) {
    const Step& step = trial.program.steps[k];
    if (makes_tensor(step.op) && !trial.forecasts[k].refusal) made.push_back(step.out);
  }
  return made;
}

bool is_input(const Step& step) { return role_of(step.op) == Role::source && !step.constant; }

Program program_of_first_call(const Trial& trial) {
  Program first{
      .steps = trial.program.steps, .names = trial.program.names, .setup = trial.program.setup};
  const std::optional<Resize> resize = std::exchange(first.setup.resize, {});
  first.setup.calls = 1;
  for (std::size_t k = 0; k < first.steps.size(); ++k) {
    Step& step = first.steps[k];
    step.expect.reset();
    if (!is_input(step) || trial.forecasts[k].refusal) continue;
    Ints dims = trial.forecasts[k].dims;
    for (Int axis = 0; resize && axis < std::ssize(dims); ++axis) {
      if (dims[axis] == resize->extent && resize->axis.value_or(axis) == axis)
        dims[axis] = resize->was;
    }
    step.op = op::FromValues{
        dims, Recipe{Recipe::Pattern::normal, cell_count(dims), static_cast<std::uint32_t>(k)}};
  }
  return first;
}

Trial first_call_of(const Trial& trial) {
  Trial first{program_of_first_call(trial), trial.forecasts};
  ShapeWalker shapes(no_limits);
  for (std::size_t k = 0; trial.program.setup.resize && k < first.forecasts.size(); ++k) {
    first.forecasts[k].dims = shapes.result(first.program.steps[k]).value();
    shapes.add(first.program.steps[k], first.forecasts[k].dims);
  }
  return first;
}

Trace completed(const Trial& trial, Trace trace) {
  const Forecasts& forecasts = trial.forecasts;
  trace.resize(std::min(trace.size(), forecasts.size()));
  const std::size_t lenient =
      std::ranges::find(forecasts, true, &Forecast::may_refuse) - forecasts.begin();
  const bool declined = !trace.empty() && (trace.back().outcome == Outcome::refused ||
                                           trace.back().outcome == Outcome::out_of_memory);
  if (declined && lenient < forecasts.size()) {
    const Observation refusal = trace.back();
    trace.assign(lenient, {});
    trace.push_back(refusal);
  }
  for (std::size_t k = 0; k < trace.size(); ++k) {
    if (!is_look(trial.program.steps[k]) && !forecasts[k].refusal)
      trace[k].dims = forecasts[k].dims;
  }
  return trace;
}

}  // namespace tensorlaws::detail
