#include "properties/for_compilers.hpp"

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "runner/model/compiled.hpp"

namespace tensorlaws::detail {
namespace {

/// A compilation costs far more than its steps, so a few more come almost free.
void lengthen(Script& s, Draw& draw) {
  for (Int more = draw.pick({0, 0, 0, 1, 1, 2, 4}); more > 0; --more) {
    const std::optional<Named> last = s.newest();
    if (!last || (of_role(Role::layout) & draw.scope().operations).none()) return;
    const auto request = draw.request(some_kind(draw, of_role(Role::layout)), last->dims);
    if (request) s.offer(*last, with_inputs(s, draw, *request, last->dims));
  }
}

/// `steps`, where what uses a tensor often uses a `pointwise` of it. Layout operations then stand
/// between kernels, where optimisers move and merge them.
std::vector<Step> with_pointwise(const Program& program, const Forecasts& forecasts, Draw& draw) {
  std::vector<Step> steps;
  std::map<Slot, Slot> copies;
  auto next = static_cast<std::uint32_t>(slot_count(program));
  const std::size_t rarity = draw.pick<std::size_t>({1, 2, 4});
  for (std::size_t k = 0; k < program.steps.size(); ++k) {
    Step step = program.steps[k];
    for_each_input(step, [&](Slot& slot) { slot = copies.contains(slot) ? copies[slot] : slot; });
    steps.push_back(step);
    if (makes_tensor(step.op) && !forecasts[k].refusal && draw.one_in(rarity))
      steps.push_back({op::Pointwise{}, step.out, copies[step.out] = Slot{next++}});
  }
  return steps;
}

/// The valid steps before one of the invalid ones, and then that one.
Program ending_in(const Trial& trial, std::size_t invalid) {
  Program program;
  for (std::size_t k = 0; k <= invalid; ++k) {
    const Step& step = trial.program.steps[k];
    if (k == invalid || (role_of(step.op) != Role::look && !trial.forecasts[k].refusal))
      program.steps.push_back({step.op, step.in, step.out});
  }
  return program;
}

/// Most often the last tensor alone. At times another that nothing uses, or a few of any.
Slots some_outputs(const Trial& trial, Draw& draw) {
  const Slots tensors = tensors_of(trial);
  Slots unused = tensors;
  for (const Step& step : trial.program.steps) {
    if (role_of(step.op) == Role::layout)
      for_each_input(step, [&](Slot slot) { std::erase(unused, slot); });
  }
  std::set<Slot> outputs{draw.one_in(3) && !unused.empty() ? draw.pick_from(unused)
                                                           : tensors.back()};
  for (Int more = draw.pick({0, 0, 0, 0, 0, 1, 1, 3}); more > 0; --more)
    outputs.insert(draw.pick_from(draw.one_in(2) || unused.empty() ? tensors : unused));
  return {outputs.begin(), outputs.end()};
}

/// The steps are gathered for a compiler, and their values suited to the profile, only later.
Scope with_any_values(Scope scope) {
  scope.compiles = false;

  scope.profile.nans = scope.profile.negative_zero = scope.profile.subnormals = true;
  scope.setups = {};
  return scope;
}

Trial admitted(Program program, const Scope& scope) {
  auto trial = admit(std::move(program), with_any_values(scope));
  if (!trial) throw OutsideScope{std::move(trial.error())};
  return std::move(*trial);
}

/// Gives the first call another extent, if it finds one with which the steps stay valid. Those that
/// matter to a compiler are a neighbour, 1, and one that another axis has.
void resize_first_call(Program& program, Draw& draw) {
  std::vector<Ints> shapes;
  for (const Step& step : program.steps) {
    if (is_input(step) && !requested_dims(step.op)->empty())
      shapes.push_back(*requested_dims(step.op));
  }
  for (int tries = 0; tries < 8 && !shapes.empty(); ++tries) {
    const Ints dims = draw.pick_from(shapes);
    const Int axis = draw.one_in(3) ? 0 : draw.between(0, std::ssize(dims) - 1);
    const Int extent = std::min(dims[axis], draw.room());
    const Int was = draw.pick({extent - 1, extent - 1, extent + 1, extent + 1, 1, extent / 2,
                               2 * extent, draw.pick_from(dims)});
    if (was == extent || was < 1) continue;
    program.setup.resize =
        Resize{dims[axis], was, draw.one_in(2) ? std::optional(axis) : std::nullopt};
    if (admit(program, with_any_values(draw.scope()))) return;
  }
  program.setup.resize.reset();
}

}  // namespace

Program for_compiler(Script script, Draw& draw) {
  lengthen(script, draw);
  const bool weaves = script.has<op::Pointwise>() && draw.one_in(2);
  Trial trial = admitted(std::move(script).finish().program, draw.scope());
  if (weaves)
    trial = admitted({with_pointwise(trial.program, trial.forecasts, draw)}, draw.scope());

  std::vector<std::size_t> invalid;
  for (std::size_t k = 0; k < trial.forecasts.size(); ++k) {
    if (trial.forecasts[k].refusal) invalid.push_back(k);
  }
  Program program = invalid.empty() ? with_outputs(trial, some_outputs(trial, draw)).program
                                    : ending_in(trial, draw.pick_from(invalid));
  if (std::ssize(program.steps) > most_compiled_steps)
    throw OutsideScope{"the program is too long for a compiler"};
  program.setup.calls = draw.one_in(7) ? 2 : 1;

  const std::size_t rarity = draw.pick<std::size_t>({1, 2, 3, 100, 100, 100, 100, 100});
  Slots inputs;
  for (Step& step : program.steps) {
    if (role_of(step.op) == Role::look) std::erase(inputs, step.in);
    if (role_of(step.op) != Role::source) continue;
    step.constant = draw.one_in(rarity) || &step == &program.steps.back();
    if (!step.constant && invalid.empty()) inputs.push_back(step.out);
  }
  for (const Slot input : inputs) program.steps.push_back({op::Inspect{}, input});
  if (invalid.empty() && draw.profile().changing_shapes && draw.one_in(5)) {
    resize_first_call(program, draw);
    if (program.setup.resize) program.setup.calls = 2;
  }
  return program;
}

}  // namespace tensorlaws::detail
