#include "runner/model/oracle.hpp"

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <stdexcept>
#include <utility>

#include <tensorlaws/reference/steps.hpp>

#include "runner/model/lazy_tensors.hpp"

namespace tensorlaws::detail {
namespace {

namespace ref = reference;

/// Numbers that no cell has: of the first input's padding, and of the step's constant. That is +0.0
/// in a step that names none, so cells count from 1.
constexpr F32 the_padding = F32::from_bits(0xffff'ffff);
constexpr F32 the_constant = F32::from_bits(0);

/// Every cell of every tensor, and the tensors as lists of addresses.
class Memory {
 public:
  struct Tensor {
    std::vector<std::size_t> addresses;
    F32 padding;
  };

  Tensor allocate(const std::vector<F32>& cells, F32 padding) {
    Tensor tensor{std::vector<std::size_t>(cells.size()), padding};
    std::iota(tensor.addresses.begin(), tensor.addresses.end(), cells_.size());
    cells_.insert(cells_.end(), cells.begin(), cells.end());
    return tensor;
  }

  std::vector<F32> load(const Tensor& tensor) const {
    std::vector<F32> cells(tensor.addresses.size());
    for (std::size_t i = 0; i < cells.size(); ++i) cells[i] = cells_[tensor.addresses[i]];
    return cells;
  }

  void store(const Tensor& tensor, const std::vector<F32>& cells) {
    for (std::size_t i = 0; i < cells.size(); ++i) cells_[tensor.addresses[i]] = cells[i];
  }

  F32& cell(std::size_t address) { return cells_[address]; }

 private:
  std::vector<F32> cells_;
};

/// The inputs of one step, as the cells that their numbers stand for.
class Inputs {
 public:
  Inputs(const Step& step, const std::vector<Memory::Tensor>& tensors) {
    for_each_operand(step, [&](Slot slot) {
      tensors_.push_back(&tensors[index_of(slot)]);
      starts_.push_back(starts_.back() + tensors_.back()->addresses.size());
    });
    for_each_field_of_type<F32>(step.op, [&](const Field&, F32 value) { constant_ = value; });
  }

  std::size_t address(F32 number) const {
    if (number.bits() < starts_[1]) return tensors_[0]->addresses[number.bits() - 1];
    const std::size_t k = std::ranges::upper_bound(starts_, number.bits()) - starts_.begin() - 1;
    return tensors_.at(k)->addresses[number.bits() - starts_[k]];
  }

  F32 value(F32 number, Memory& memory) const {
    if (number == the_constant) return constant_;
    return number == the_padding ? tensors_.at(0)->padding : memory.cell(address(number));
  }

  std::vector<F32> values(std::vector<F32> numbers, Memory& memory) const {
    for (F32& cell : numbers) cell = value(cell, memory);
    return numbers;
  }

  /// A cell that is the constant is shared with no input.
  std::vector<std::size_t> addresses(const std::vector<F32>& numbers, Memory& memory) const {
    std::vector<std::size_t> list(numbers.size());
    std::ranges::transform(numbers, list.begin(), [&](F32 number) {
      return number == the_constant ? memory.allocate({constant_}, {}).addresses[0]
                                    : address(number);
    });
    return list;
  }

 private:
  std::vector<const Memory::Tensor*> tensors_;
  std::vector<std::size_t> starts_{1};
  F32 constant_;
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
    tensors_.clear();
    std::uint32_t next = 1;
    for (const Ints& dims : shapes) {
      tensors_.push_back(ref::filled(dims, the_padding, limits_).value());
      if (tensors_.back().cells.size() > the_padding.bits() - next)
        throw std::length_error("the inputs of one step have more than 2^32 cells");
      for (F32& cell : tensors_.back().cells) cell = F32::from_bits(next++);
    }
  }

  const Limits& limits_;
  std::vector<ref::Tensor> tensors_;
};

Op with_numbered_constant(Op op) {
  for_each_field_of_type<F32>(op, [](const Field&, F32& value) { value = the_constant; });
  return op;
}

}  // namespace

Oracle::Oracle(const Trial& trial, const Profile& profile)
    : trial_(trial), profile_(profile), effects_(trial.forecasts.size()) {
  ShapeWalker shapes(profile.limits);
  Numbering numbering(profile.limits);
  for (std::size_t k = 0; k < effects_.size(); ++k) {
    const Step& step = trial.program.steps[k];
    const Forecast& forecast = trial.forecasts[k];
    if (forecast.refusal) continue;
    undecided_ += forecast.undecided ? 1 : 0;
    if (trial.program.setup.is_huge) continue;
    if (names_one_cell(step.op)) {
      const ref::Tensor& input = *numbering.of(shapes.inputs(step)).front();
      if (const auto cell = cell_named(step.op, input).value()) effects_[k].sources = {*cell};
    } else if (role_of(step.op) == Role::layout || role_of(step.op) == Role::change) {
      const auto inputs = numbering.of(shapes.inputs(step));
      ref::Tensor result =
          tensor_after(with_numbered_constant(step.op), inputs, profile.limits).value();
      effects_[k] = {std::move(result.cells), result.padding};
    }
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
  std::vector<Memory::Tensor> tensors(slot_count(trial_.program) + 1);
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
    const Inputs inputs(step, tensors);
    Memory::Tensor& out = tensors[index_of(shown_by(step))];
    switch (role_of(step.op)) {
      case Role::source: {
        const ref::Tensor made = tensor_after(step.op, {}, profile_.limits).value();
        out = memory.allocate(made.cells, made.padding);
        break;
      }
      case Role::layout: {
        if (const auto into = step.op.into) {
          memory.store(tensors[index_of(*into)], inputs.values(effect.sources, memory));
          out = tensors[index_of(*into)];
          break;
        }
        const F32 padding =
            effect.padding == the_padding ? inputs.value(the_padding, memory) : effect.padding;
        out = shares(k, copies) ? Memory::Tensor{inputs.addresses(effect.sources, memory), padding}
                                : memory.allocate(inputs.values(effect.sources, memory), padding);
        break;
      }
      case Role::change:
        if (names_one_cell(step.op)) {
          memory.cell(inputs.address(effect.sources.front())) = inputs.value(the_constant, memory);
        } else {
          memory.store(out, inputs.values(effect.sources, memory));
        }
        break;
      case Role::look:
        if (!effect.sources.empty())
          seen.value = encoding.element(inputs.value(effect.sources.front(), memory));
        break;
    }
    if (gives_value(step.op)) continue;
    seen.dims = forecast.dims;
    seen.dtype = name_of(encoding.dtype());
    seen.numel = std::ssize(out.addresses);
    if (reads_cells(step)) seen.cells = encoding.elements(memory.load(out));
  }
  return trace;
}

}  // namespace tensorlaws::detail
