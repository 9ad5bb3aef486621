#include "generators/draft.hpp"

#include <algorithm>
#include <optional>

#include <tensorlaws/reference/steps.hpp>

#include "generators/repairs.hpp"
#include "generators/smaller.hpp"

namespace tensorlaws::detail {
namespace {

using Shapes = std::vector<std::optional<Ints>>;

/// Calls `use(slot)` for each tensor that `step` takes.
void for_each_input(auto& step, auto&& use) {
  if (role_of(step.op) != Role::source) use(step.in);
  if (auto* assign = std::get_if<op::Assign>(&step.op)) use(assign->from);
}

Ints input_of(const Step& step, const Shapes& shapes) {
  return role_of(step.op) == Role::source ? Ints{} : shapes[index_of(step.in)].value();
}

Result<Ints> result_of(const Step& step, const Shapes& shapes, const Limits& limits) {
  const auto* assign = std::get_if<op::Assign>(&step.op);
  const Ints from = assign ? shapes[index_of(assign->from)].value() : Ints{};
  return dims_after(step.op, input_of(step, shapes), from, limits);
}

/// The steps that could be kept. An `assign` whose shapes differ needs an earlier step mended.
struct Pass {
  std::vector<Step> steps;
  /// For the first such `assign`: its two tensors, and their shapes.
  struct Mismatch {
    Slot target, source;
    Ints target_dims, source_dims;
  };
  std::optional<Mismatch> mismatch;
};

Pass refit(const std::vector<Draft::Line>& lines, std::size_t slots, const Limits& limits,
           std::size_t way) {
  Pass pass;
  Shapes shapes(slots);
  for (const Draft::Line& line : lines) {
    Step step = line.step;
    bool has_inputs = true;
    for_each_input(step, [&](Slot slot) { has_inputs &= shapes[index_of(slot)].has_value(); });
    if (!has_inputs) continue;

    const Ints input = input_of(step, shapes);
    if (!line.was_valid && way == 1) keep_invalid(step.op, line.input_was, input);
    auto result = result_of(step, shapes, limits);
    if (line.was_valid && !result) {
      if (const auto* assign = std::get_if<op::Assign>(&step.op); assign && !pass.mismatch) {
        pass.mismatch = {step.in, assign->from, input, shapes[index_of(assign->from)].value()};
      }
      make_valid(step.op, input, way);
      result = result_of(step, shapes, limits);
      if (!result) continue;
    }
    if (result && makes_tensor(step.op)) shapes[index_of(step.out)] = *result;
    pass.steps.push_back(std::move(step));
  }
  return pass;
}

/// Shapes for the source at the root of a view, which might take the view from `has` to `wants`.
std::vector<Ints> root_shapes(const Ints& root, const Ints& has, const Ints& wants) {
  std::vector<Ints> shapes{wants};
  const auto [have, want] = std::ranges::mismatch(has, wants);
  if (have == has.end() || want == wants.end() || nonzero_product(has) > 1 << 30) return shapes;
  const Int change = std::min<Int>(*want, 1 << 30) - *have;
  for (std::size_t k = 0; k < root.size(); ++k) {
    for (const Int step : {1, 2, 3, 4}) {
      if (root[k] < 1 << 30) shapes.emplace_back(root)[k] += change * step;
    }
  }
  return shapes;
}

/// Gives the line that made the root of `slot`, a source.
Draft::Line& root_of(std::vector<Draft::Line>& lines, Slot slot) {
  for (auto line = lines.rbegin();; ++line) {
    if (!makes_tensor(line->step.op) || line->step.out != slot) continue;
    if (role_of(line->step.op) == Role::source) return *line;
    slot = line->step.in;
  }
}

}  // namespace

Draft::Draft(const Program& program, const Limits& limits)
    : limits_(limits), slots_(slot_count(program)) {
  Shapes shapes(slots_);
  for (const Step& step : program.steps) {
    const auto result = result_of(step, shapes, limits);
    lines.push_back({{step.op, step.in, step.out},
                     result.has_value(),
                     input_of(step, shapes),
                     result.value_or(Ints{})});
    if (result && makes_tensor(step.op)) shapes[index_of(step.out)] = *result;
  }
  was_used_ = used();
}

std::vector<bool> Draft::used() const {
  std::vector<bool> slots(slots_);
  for (const Line& line : lines) {
    for_each_input(line.step, [&](Slot slot) { slots[index_of(slot)] = true; });
  }
  return slots;
}

void Draft::bypass(std::size_t k, Slot other) {
  const Slot gone = lines[k].step.out;
  lines.erase(lines.begin() + static_cast<std::ptrdiff_t>(k));
  for (Line& line : lines) {
    for_each_input(line.step, [&](Slot& slot) { slot = slot == gone ? other : slot; });
  }
}

void Draft::drop_axis(std::size_t k, Int axis) {
  Ints& dims = *requested_dims(lines[k].step.op);
  dims = without_entry(dims, axis);
  std::vector<std::optional<Int>> lost(slots_);
  lost[index_of(lines[k].step.out)] = axis;
  for (++k; k < lines.size(); ++k) {
    Step& step = lines[k].step;
    if (role_of(step.op) == Role::source) continue;
    const auto lost_in = lost[index_of(step.in)];
    if (!lost_in) continue;
    const auto lost_out = forget_axis(step.op, *lost_in, std::ssize(lines[k].input_was));
    if (makes_tensor(step.op)) lost[index_of(step.out)] = lost_out;
  }
}

void Draft::drop_unused() {
  const auto unused = [&](const std::vector<bool>& now) {
    return std::erase_if(lines, [&](const Line& line) {
      const std::size_t out = index_of(line.step.out);
      return makes_tensor(line.step.op) && was_used_[out] && !now[out];
    });
  };
  while (unused(used()) > 0) {
  }
}

Program Draft::refitted(std::size_t way) const {
  Pass best = refit(lines, slots_, limits_, way);
  if (best.mismatch) {
    const Pass::Mismatch wrong = *best.mismatch;
    const bool source_is_larger = cell_count(wrong.source_dims) >= cell_count(wrong.target_dims);
    const Ints& has = source_is_larger ? wrong.source_dims : wrong.target_dims;
    const Ints& wants = source_is_larger ? wrong.target_dims : wrong.source_dims;
    std::vector<Line> mended = lines;
    Line& root = root_of(mended, source_is_larger ? wrong.source : wrong.target);
    Ints& root_dims = *requested_dims(root.step.op);
    for (const Ints& dims : root_shapes(root_dims, has, wants)) {
      root_dims = dims;
      Pass pass = refit(mended, slots_, limits_, way);
      if (pass.steps.size() > best.steps.size()) best = std::move(pass);
    }
  }

  std::vector<Slot> renumbered(slots_);
  std::uint32_t made = 0;
  for (Step& step : best.steps) {
    for_each_input(step, [&](Slot& slot) { slot = renumbered[index_of(slot)]; });
    if (makes_tensor(step.op)) step.out = renumbered[index_of(step.out)] = Slot{made++};
  }
  return {std::move(best.steps)};
}

}  // namespace tensorlaws::detail
