#include "runner/model/plainer_operations.hpp"

#include <numeric>

#include "runner/model/compiled.hpp"
#include "runner/model/traits.hpp"

namespace tensorlaws::detail {
namespace {

/// The steps that give what one valid step gives.
class Speller {
 public:
  Speller(Slot input, Ints dims, std::size_t first_free)
      : last_(input), dims_(std::move(dims)), free_(static_cast<std::uint32_t>(first_free)) {}

  void operator()(const op::Narrow& o) {
    const Int first = o.start < 0 ? o.start + extent(o.axis) : o.start;
    add(op::Slice{o.axis, first, first + o.length});
  }

  void operator()(const op::Flip& o) { add(op::Slice{o.axis, {}, {}, -1}); }

  void operator()(const op::Split& o) {
    const auto kept = o.sizes.begin() + static_cast<std::ptrdiff_t>(o.piece);
    const Int first = std::accumulate(o.sizes.begin(), kept, Int{0});
    add(op::Slice{o.axis, first, first + *kept});
  }

  void operator()(const op::Transpose& o) {
    Ints axes(dims_.size());
    std::iota(axes.begin(), axes.end(), 0);
    if (!axes.empty()) std::swap(axes[from_front(o.axes[0])], axes[from_front(o.axes[1])]);
    add(op::Permute{axes});
  }

  void operator()(const op::Subscript& o) {
    const Ints axes = axes_of(o.items, std::ssize(dims_));
    for (std::size_t k = o.items.size(); k-- > 0;) {
      std::visit(Overloaded{
                     [&](Int index) { add(op::Select{axes[k], index}); },
                     [&](const item::Slice& slice) {
                       if (slice.start || slice.stop || slice.step != 1)
                         add(op::Slice{axes[k], slice.start, slice.stop, slice.step});
                     },
                     [&](const item::List& list) { add(op::IndexSelect{axes[k], list.indices}); },
                     [&](const item::Masked& masked) { add_mask(axes[k], masked.mask); },
                     [&](item::NewAxis) { add(op::Unsqueeze{axes[k]}); },
                     [](item::Ellipsis) {},
                 },
                 o.items[k]);
    }
  }

  void operator()(const op::Stack& o) {
    const Slot first = add(op::Unsqueeze{o.axis});
    Slots others;
    for (const Slot other : o.with) others.push_back(add(op::Unsqueeze{o.axis}, other));
    add(op::Concat{others, o.axis}, first);
  }

  void operator()(const op::Roll& o) {
    const Int count = std::max<Int>(extent(o.axis), 1);
    const Int turn = o.shift % count;
    const Int cut = turn > 0 ? count - turn : -turn;
    const Slot input = last_;
    const Slot tail = add(op::Slice{o.axis, cut});
    const Slot head = add(op::Slice{o.axis, {}, cut}, input);
    add(op::Concat{{head}, o.axis}, tail);
  }

  void operator()(const auto& /*plain*/) {}

  std::vector<Step> steps;

 private:
  Int from_front(Int axis) const { return axis < 0 ? axis + std::ssize(dims_) : axis; }
  Int extent(Int axis) const { return dims_[from_front(axis)]; }

  Slot add(Op op, std::optional<Slot> input = {}) {
    steps.push_back({std::move(op), input.value_or(last_), Slot{free_++}});
    return last_ = steps.back().out;
  }

  void add_mask(Int axis, const Mask& mask) {
    Ints indices;
    for (Int k = 0; k < std::ssize(mask); ++k) {
      if (mask[k] != 0) indices.push_back(k);
    }
    add(op::IndexSelect{axis, indices});
  }

  Slot last_;
  Ints dims_;
  std::uint32_t free_;
};

}  // namespace

std::optional<Trial> respelt(const Trial& trial, const Scope& scope,
                             std::optional<std::size_t> only) {
  if (!only && std::ssize(trial.forecasts) > most_compiled_steps) return std::nullopt;
  Program program{.steps = trial.program.steps, .setup = trial.program.setup};
  for (Step& step : program.steps) step.expect.reset();
  std::optional<Trial> plainest;
  for (std::size_t k = trial.forecasts.size(); k-- > 0;) {
    const Step& step = trial.program.steps[k];
    if (only.value_or(k) != k || trial.forecasts[k].refusal || role_of(step.op) != Role::layout ||
        step.op.into)
      continue;
    Speller speller(step.in, inputs_of(trial, k).front(), slot_count(program));
    std::visit(speller, step.op);
    if (speller.steps.empty()) continue;
    speller.steps.back().out = step.out;
    Program changed = program;
    const auto place = changed.steps.erase(changed.steps.begin() + static_cast<std::ptrdiff_t>(k));
    changed.steps.insert(place, speller.steps.begin(), speller.steps.end());
    auto admitted = admit(std::move(changed), scope);
    if (!admitted) continue;
    const Forecast& result = admitted->forecasts[k + speller.steps.size() - 1];
    if (result.refusal || result.dims != trial.forecasts[k].dims) continue;
    program = admitted->program;
    plainest = std::move(*admitted);
  }
  return plainest;
}

}  // namespace tensorlaws::detail
