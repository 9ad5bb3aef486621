#include "generators/shrink/program_edit.hpp"

#include <algorithm>
#include <optional>

#include <tensorlaws/reference/steps.hpp>

#include "generators/shrink/repairs.hpp"
#include "generators/shrink/smaller.hpp"

namespace tensorlaws::detail {
namespace {

/// The steps that could be kept. One whose inputs no longer fit each other needs an earlier mended.
struct Pass {
  std::vector<Step> steps;
  /// For the first such step: its first input and one that differs, and their shapes.
  struct Mismatch {
    Slot first, other;
    Ints first_dims, other_dims;
  };
  std::optional<Mismatch> mismatch;
};

Pass refit(const std::vector<ProgramEdit::Line>& lines, const Limits& limits, std::size_t way) {
  Pass pass;
  ShapeWalker shapes(limits);
  for (const ProgramEdit::Line& line : lines) {
    Step step = line.step;
    if (shapes.missing_input(step)) continue;

    const Ints input = shapes.first_input(step);
    if (!line.was_valid && way == 1) keep_invalid(step.op, line.input_was, input);
    auto result = shapes.result(step);
    if (line.was_valid && !result) {
      for_each_other_input(step.op, [&](Slot other) {
        if (!pass.mismatch && shapes.dims(other) != input)
          pass.mismatch = {step.in, other, input, shapes.dims(other)};
      });
      make_valid(step.op, input, way);
      result = shapes.result(step);
      if (!result) continue;
    }
    if (result) shapes.add(step, *result);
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
ProgramEdit::Line& root_of(std::vector<ProgramEdit::Line>& lines, Slot slot) {
  for (auto line = lines.rbegin();; ++line) {
    if (!makes_tensor(line->step.op) || line->step.out != slot) continue;
    if (role_of(line->step.op) == Role::source) return *line;
    slot = line->step.in;
  }
}

}  // namespace

ProgramEdit::ProgramEdit(const Program& program, const Limits& limits)
    : limits_(limits), slots_(slot_count(program)) {
  ShapeWalker shapes(limits);
  for (const Step& step : program.steps) {
    const auto result = shapes.result(step);
    lines.push_back({{step.op, step.in, step.out},
                     result.has_value(),
                     shapes.first_input(step),
                     result.value_or(Ints{})});
    if (result) shapes.add(step, *result);
  }
  was_used_ = used();
}

std::vector<bool> ProgramEdit::used() const {
  std::vector<bool> slots(slots_);
  for (const Line& line : lines) {
    for_each_input(line.step, [&](Slot slot) { slots[index_of(slot)] = true; });
  }
  return slots;
}

void ProgramEdit::bypass(std::size_t k, Slot other) {
  const Slot gone = lines[k].step.out;
  lines.erase(lines.begin() + static_cast<std::ptrdiff_t>(k));
  for (Line& line : lines) {
    for_each_input(line.step, [&](Slot& slot) { slot = slot == gone ? other : slot; });
  }
}

void ProgramEdit::drop_axis(std::size_t k, Int axis) {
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

void ProgramEdit::drop_unused() {
  const auto unused = [&](const std::vector<bool>& now) {
    return std::erase_if(lines, [&](const Line& line) {
      const std::size_t out = index_of(line.step.out);
      return makes_tensor(line.step.op) && was_used_[out] && !now[out];
    });
  };
  while (unused(used()) > 0) {
  }
}

Program ProgramEdit::refitted(std::size_t way) const {
  Pass best = refit(lines, limits_, way);
  if (best.mismatch) {
    const Pass::Mismatch wrong = *best.mismatch;
    const bool other_is_larger = cell_count(wrong.other_dims) >= cell_count(wrong.first_dims);
    const Ints& has = other_is_larger ? wrong.other_dims : wrong.first_dims;
    const Ints& wants = other_is_larger ? wrong.first_dims : wrong.other_dims;
    std::vector<Line> mended = lines;
    Line& root = root_of(mended, other_is_larger ? wrong.other : wrong.first);
    Ints& root_dims = *requested_dims(root.step.op);
    for (const Ints& dims : root_shapes(root_dims, has, wants)) {
      root_dims = dims;
      Pass pass = refit(mended, limits_, way);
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
