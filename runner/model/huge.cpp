#include "runner/model/huge.hpp"

#include <algorithm>
#include <set>

namespace tensorlaws::detail {
namespace {

/// The oracle lists the cells that a step puts in place.
constexpr Int most_placed_cells = 1 << 16;

Int cells_placed_by(const Op& op, const std::vector<Ints>& inputs) {
  if (std::holds_alternative<op::Scatter>(op) || std::holds_alternative<op::Replace>(op))
    return cell_count(inputs.back());
  const PickItems* items = pick_items_of(op);
  if (!items || std::holds_alternative<op::Pick>(op)) return 0;
  return cell_count(dims_after(op::Pick{*items}, inputs.front(), no_limits).value_or(Ints()));
}

}  // namespace

Scope huge_scope(Scope scope) {
  scope.max_cells = scope.max_huge_cells;
  if (scope.widens_limits && scope.profile.limits == spec_limits)
    scope.profile.limits = wide_limits;
  return scope;
}

const char* objection_to_huge(const Step& step, const ShapeWalker& shapes) {
  if (step.op.into || step.constant || std::holds_alternative<op::Observe>(step.op))
    return "a huge case has no destination, constant or observe";
  if (step.expect && step.expect->values) return "a huge case expects no values";
  const auto* source = std::get_if<op::FromValues>(&step.op);
  if (source && count_of(source->values) > most_placed_cells && !cycle_of(source->values))
    return "in a huge case, only the pattern cycling has more than 65536 cells";
  return cells_placed_by(step.op, shapes.inputs(step)) > most_placed_cells
             ? "in a huge case, a step puts at most 65536 cells in place"
             : nullptr;
}

const char* objection_to_huge(const Trial& trial) {
  if (trial.program.setup.calls > 1) return "a huge case is called once";
  std::set<Slot> sources;
  for (const Step& step : trial.program.steps) {
    if (std::holds_alternative<op::Assign>(step.op) && !sources.contains(step.in))
      return "in a huge case, only a source is assigned to";
    if (role_of(step.op) == Role::layout) sources.erase(step.out);
    if (role_of(step.op) == Role::source) sources.insert(step.out);
  }
  return nullptr;
}

bool may_be_a_view(const Op& op, const Profile& profile, bool compiles) {
  return alias_of(op, compiles ? Aliasing() : profile.aliasing) != Alias::never;
}

Int largest_tensor(const Trial& trial) {
  Int cells = 0;
  for (const Forecast& forecast : trial.forecasts)
    cells = std::max(cells, cell_count(forecast.dims));
  return cells;
}

bool is_past_the_default(const Trial& trial) {
  return trial.program.setup.is_huge && largest_tensor(trial) > default_huge_cells;
}

MemoryNeed memory_for(const Trial& trial, const Declaration& declaration, bool is_on_a_device) {
  Int held = 0;
  Int largest = 0;
  for (std::size_t k = 0; k < trial.forecasts.size(); ++k) {
    const Op& op = trial.program.steps[k].op;
    if (trial.forecasts[k].refusal || !makes_tensor(op) ||
        may_be_a_view(op, declaration.profile, declaration.compiles))
      continue;
    const Int bytes = cell_count(trial.forecasts[k].dims) *
                      static_cast<Int>(width_of(trial.program.setup.dtype()));
    held += bytes;
    largest = std::max(largest, bytes);
  }
  // Cells come in through a buffer, which takes no memory in C++. Without `read` they go out so.
  const bool needs_a_buffer =
      declaration.language != Language::cpp || !declaration.operations[op_index<op::Read>];
  const Int buffer = needs_a_buffer ? largest : 0;
  return is_on_a_device ? MemoryNeed{2 * buffer, held + largest} : MemoryNeed{held + buffer};
}

}  // namespace tensorlaws::detail
