#include "runner/model/oracle.hpp"

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>

#include <tensorlaws/reference/steps.hpp>

#include "runner/model/lazy_tensors.hpp"

namespace tensorlaws::detail {
namespace {

namespace ref = reference;

/// The number of the first input's padding, which no cell has.
constexpr std::uint32_t the_padding = 0xffff'ffff;

/// A tensor has cells of its own, or else points to each cell that it shares.
struct Held {
  std::span<F32> own = {};
  std::vector<F32*> shared = {};
  F32 padding = {};

  std::size_t size() const { return own.size() + shared.size(); }
  F32& operator[](std::size_t i) const { return shared.empty() ? own[i] : *shared[i]; }

  void store(const std::vector<F32>& cells) const {
    for (std::size_t i = 0; i < cells.size(); ++i) (*this)[i] = cells[i];
  }

  Elements elements(const Encoding& encoding) const {
    if (shared.empty()) return encoding.elements(own);
    std::vector<F32> cells(shared.size());
    for (std::size_t i = 0; i < cells.size(); ++i) cells[i] = *shared[i];
    return encoding.elements(cells);
  }
};

/// Every cell of every tensor. None of them moves once it is here.
class Memory {
 public:
  std::span<F32> keep(std::vector<F32> cells) { return buffers_.emplace_back(std::move(cells)); }

 private:
  std::vector<std::vector<F32>> buffers_;
};

/// The inputs of one step, as the cells that their numbers stand for.
class Inputs {
 public:
  Inputs(const Step& step, const std::vector<Held>& tensors)
      : first_(tensors[index_of(step.in)]), constant_(constant_of(step.op)) {
    for_each_other_input(step.op, [&](Slot slot) {
      starts_.push_back(others_.empty() ? 1 + first_.size()
                                        : starts_.back() + others_.back()->size());
      others_.push_back(&tensors[index_of(slot)]);
    });
  }

  F32& cell(std::uint32_t number) const {
    if (number <= first_.size()) return first_[number - 1];
    const std::size_t k = std::ranges::upper_bound(starts_, number) - starts_.begin() - 1;
    return (*others_.at(k))[number - starts_[k]];
  }

  F32 value(std::uint32_t number) const {
    if (number == the_constant) return constant_;
    return number == the_padding ? first_.padding : cell(number);
  }

  std::vector<F32> values(const Numbers& numbers) const {
    std::vector<F32> cells(numbers.size());
    const std::span<const F32> own = first_.own;
    std::ranges::transform(numbers, cells.begin(), [&](std::uint32_t number) {
      // Most cells come from here, and the constant's number wraps past it.
      const std::uint32_t place = number - 1;
      return place < own.size() ? own[place] : value(number);
    });
    return cells;
  }

  /// A cell that is the constant is shared with no input.
  std::vector<F32*> addresses(const Numbers& numbers, Memory& memory) const {
    std::vector<F32*> list(numbers.size());
    std::ranges::transform(numbers, list.begin(), [&](std::uint32_t number) {
      return number == the_constant ? memory.keep({constant_}).data() : &cell(number);
    });
    return list;
  }

 private:
  const Held& first_;
  F32 constant_;
  std::vector<const Held*> others_;
  std::vector<std::size_t> starts_;
};

/// Numbered tensors in the place of a step's inputs.
class Numbering {
 public:
  explicit Numbering(const Limits& limits) : limits_(limits) {}

  std::vector<const ref::Tensor*> of(const std::vector<Ints>& shapes) {
    // Many steps in a row may read or write one tensor.
    if (!std::ranges::equal(tensors_, shapes, {}, &ref::Tensor::dims)) number(shapes);
    std::vector<const ref::Tensor*> inputs;
    for (const ref::Tensor& tensor : tensors_) inputs.push_back(&tensor);
    return inputs;
  }

 private:
  void number(const std::vector<Ints>& shapes) {
    const Ints firsts = first_numbers(shapes);
    tensors_.clear();
    for (const Ints& dims : shapes) {
      auto next = static_cast<std::uint32_t>(firsts[tensors_.size()]);
      tensors_.push_back(ref::filled(dims, F32::from_bits(the_padding), limits_).value());
      for (F32& cell : tensors_.back().cells) cell = F32::from_bits(next++);
    }
  }

  const Limits& limits_;
  std::vector<ref::Tensor> tensors_;
};

}  // namespace

Oracle::Oracle(const Trial& trial, const Profile& profile)
    : trial_(trial), profile_(profile), effects_(trial.forecasts.size()) {
  ShapeWalker shapes(profile.limits);
  Numbering numbering(profile.limits);
  const auto effect_of = [&](const Step& step) -> Effect {
    const std::vector<Ints> inputs = shapes.inputs(step);
    if (names_one_cell(step.op)) {
      const auto cell = cell_named(step.op, *numbering.of(inputs).front()).value();
      return {cell ? Numbers{cell->bits()} : Numbers()};
    }
    if (auto sources = sources_of(step.op, inputs)) return {std::move(*sources)};
    const ref::Tensor result = tensor_after(step.op, numbering.of(inputs), profile.limits).value();
    Effect effect{Numbers(result.cells.size()), result.padding.bits() == the_padding};
    std::ranges::transform(result.cells, effect.sources.begin(), &F32::bits);
    return effect;
  };
  for (std::size_t k = 0; k < effects_.size(); ++k) {
    const Step& step = trial.program.steps[k];
    const Forecast& forecast = trial.forecasts[k];
    if (forecast.refusal || std::holds_alternative<op::Inspect>(step.op)) continue;
    undecided_ += forecast.undecided ? 1 : 0;
    if (trial.program.setup.is_huge) continue;
    if (role_of(step.op) != Role::source) effects_[k] = effect_of(step);
    shapes.add(step, forecast.dims);
  }
}

bool Oracle::shares(std::size_t k, std::size_t& copies) const {
  if (trial_.forecasts[k].undecided) return std::exchange(copies, copies / 2) % 2 == 0;
  return alias_of(trial_.program.steps[k].op, profile_.aliasing) == Alias::always;
}

Trace Oracle::sampled_trace(std::size_t copies) const {
  const Encoding& encoding = trial_.program.setup.encoding;
  LazyTensors tensors(trial_);
  Trace trace;
  for (std::size_t k = 0; k < trial_.forecasts.size(); ++k) {
    const Step& step = trial_.program.steps[k];
    const Forecast& forecast = trial_.forecasts[k];
    if (forecast.refusal) {
      trace.push_back({Outcome::refused, static_cast<int>(*forecast.refusal)});
      continue;
    }
    tensors.perform(k, shares(k, copies));
    const LazyTensors::Reader cells = tensors.reader(shown_by(step));
    if (gives_value(step.op)) {
      const F32 cell = cells(coordinate_named(step.op, forecast.dims)).value;
      trace.push_back({.value = encoding.element(cell)});
      continue;
    }
    trace.push_back({.dims = forecast.dims,
                     .numel = cell_count(forecast.dims),
                     .dtype = std::string(name_of(encoding.dtype())),
                     .samples = forecast.samples});
    std::vector<F32> sampled;
    for (const Int index : forecast.samples)
      sampled.push_back(cells(coordinate_of(forecast.dims, index)).value);
    if (reads_cells(step)) trace.back().cells = encoding.elements(sampled);
  }
  return trace;
}

Trace Oracle::trace(std::size_t choice) const {
  // Most libraries copy at every undecided step or at none, so those two come first.
  std::size_t copies = choice == 1 ? choices() - 1 : choice - (choice > 1 ? 1 : 0);
  if (trial_.program.setup.is_huge) return sampled_trace(copies);
  const Encoding& encoding = trial_.program.setup.encoding;
  Memory memory;
  std::vector<Held> tensors(slot_count(trial_.program) + 1);
  Trace trace(effects_.size());
  for (std::size_t k = 0; k < trace.size(); ++k) {
    const Step& step = trial_.program.steps[k];
    const Forecast& forecast = trial_.forecasts[k];
    const Effect& effect = effects_[k];
    Observation& seen = trace[k];
    if (forecast.refusal) {
      seen = {Outcome::refused, static_cast<int>(*forecast.refusal)};
      continue;
    }
    const Role role = role_of(step.op);
    Held& out = tensors[index_of(shown_by(step))];
    if (role == Role::source) {
      ref::Tensor made = tensor_after(step.op, {}, profile_.limits).value();
      out = {.own = memory.keep(std::move(made.cells)), .padding = made.padding};
    } else if (const Inputs inputs(step, tensors); role == Role::look) {
      if (!effect.sources.empty()) seen.value = encoding.element(inputs.value(effect.sources[0]));
    } else if (names_one_cell(step.op)) {
      inputs.cell(effect.sources[0]) = inputs.value(the_constant);
    } else if (writes_cells(step.op)) {
      const Held& target = tensors[index_of(target_of(step))];
      target.store(inputs.values(effect.sources));
      if (step.op.into) out = target;
    } else {
      const F32 padding = effect.keeps_padding ? inputs.value(the_padding) : F32{};
      out = shares(k, copies) ? Held{{}, inputs.addresses(effect.sources, memory), padding}
                              : Held{memory.keep(inputs.values(effect.sources)), {}, padding};
    }
    if (gives_value(step.op)) continue;
    seen.dims = forecast.dims;
    seen.dtype = name_of(encoding.dtype());
    seen.numel = std::ssize(out);
    if (reads_cells(step)) seen.cells = out.elements(encoding);
  }
  return trace;
}

}  // namespace tensorlaws::detail
