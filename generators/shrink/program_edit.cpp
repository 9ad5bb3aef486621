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
  /// For the first such step: an input that should change, with the shape it has and one that fits.
  struct Mismatch {
    Slot slot;
    Ints has, wants;
  };
  std::optional<Mismatch> mismatch;
  /// How many inputs fitted before that one.
  std::size_t fitted = 0;
};

/// Of two inputs that do not fit each other, the one with more cells gives way.
void note_mismatch(const Step& step, const ShapeWalker& shapes, Pass& pass) {
  const Ints first = shapes.first_input(step);
  for_each_other_input(step.op, [&](Slot slot) {
    if (pass.mismatch) return;
    const Ints& other = shapes.dims(slot);
    const Ints wants = fitting_shape(step.op, first, other);
    if (wants == other) {
      ++pass.fitted;
    } else if (cell_count(other) >= cell_count(wants) || items_of(step.op) ||
               pick_items_of(step.op)) {
      pass.mismatch = {slot, other, wants};
    } else {
      pass.mismatch = {step.in, first, fitting_shape(step.op, other, first)};
    }
  });
  if (pass.mismatch || !step.op.into) return;
  if (const auto wants = dims_after(step.op, shapes.inputs(step), no_limits))
    pass.mismatch = {*step.op.into, shapes.dims(*step.op.into), *wants};
}

void keep_a_piece(Op& op) {
  auto* split = std::get_if<op::Split>(&op);
  if (split && !split->sizes.empty())
    split->piece = std::min(split->piece, static_cast<Piece>(split->sizes.size() - 1));
}

Pass refit(const std::vector<ProgramEdit::Line>& lines, const Limits& limits, Int most_cells,
           std::size_t way) {
  Pass pass;
  ShapeWalker shapes(limits);
  for (const ProgramEdit::Line& line : lines) {
    if (shapes.missing_input(line.step)) continue;
    Step step = line.step;
    keep_a_piece(step.op);

    if (!line.was_valid && way == 1)
      keep_invalid(step.op, line.input_was, shapes.first_input(step));
    auto result = shapes.result(step);
    if (line.was_valid && !result) {
      // It may be only the destination that does not fit.
      if (!step.op.into || !dims_after(step.op, shapes.inputs(step), limits))
        make_valid(step.op, shapes.inputs(step), line.listed_was, way);
      keep_a_piece(step.op);
      result = shapes.result(step);
      if (!result) {
        note_mismatch(step, shapes, pass);
        continue;
      }
    }
    if (result && cell_count(*result) > most_cells) continue;
    if (!pass.mismatch) for_each_other_input(step.op, [&](Slot) { ++pass.fitted; });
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
    lines.push_back({{step.op, step.in, step.out, {}, step.constant},
                     result.has_value(),
                     shapes.first_input(step),
                     result.value_or(Ints{}),
                     listed_shape(step.op, shapes.inputs(step))});
    if (!result) continue;
    shapes.add(step, *result);
    most_cells_ = std::max(most_cells_, cell_count({4, cell_count(*result)}));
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

void ProgramEdit::replace_start(std::size_t count, const Program& start) {
  const ProgramEdit other(start, limits_);
  lines.erase(lines.begin(), lines.begin() + static_cast<std::ptrdiff_t>(count));
  lines.insert(lines.begin(), other.lines.begin(), other.lines.end());
  slots_ = std::max(slots_, other.slots_);
  was_used_.resize(slots_);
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
  Pass best = refit(lines, limits_, most_cells_, way);
  std::vector<Line> best_lines;
  for (bool better = true; better && best.mismatch;) {
    better = false;
    const Pass::Mismatch wrong = *best.mismatch;
    std::vector<Line> mended = best_lines.empty() ? lines : best_lines;
    Ints& root_dims = *requested_dims(root_of(mended, wrong.slot).step.op);
    for (const Ints& dims : root_shapes(root_dims, wrong.has, wrong.wants)) {
      root_dims = dims;
      Pass pass = refit(mended, limits_, most_cells_, way);
      if (std::pair(pass.steps.size(), pass.fitted) <= std::pair(best.steps.size(), best.fitted))
        continue;
      best = std::move(pass);
      best_lines = mended;
      better = true;
      if (!best.mismatch) break;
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
