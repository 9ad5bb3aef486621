#include "runner/oracle.hpp"

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <utility>

#include <tensorlaws/reference/steps.hpp>

namespace tensorlaws::detail {
namespace {

namespace ref = reference;

/// The number of a numbered tensor's padding, which no cell has.
constexpr F32 the_padding = F32::from_bits(0xffff'ffff);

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

  F32& cell(const Tensor& tensor, F32 number) { return cells_[tensor.addresses[number.bits()]]; }

 private:
  std::vector<F32> cells_;
};

Memory::Tensor shared_with(const Memory::Tensor& input, const std::vector<F32>& sources) {
  Memory::Tensor result{std::vector<std::size_t>(sources.size() - 1),
                        sources.back() == the_padding ? input.padding : sources.back()};
  for (std::size_t i = 0; i < result.addresses.size(); ++i) {
    result.addresses[i] = input.addresses[sources[i].bits()];
  }
  return result;
}

/// The cell of a numbered tensor that a read or a write names.
std::optional<F32> cell_named(const Op& op, const ref::Tensor& numbered) {
  return std::visit(
      [&]<class One>(const One& o) -> std::optional<F32> {
        if constexpr (std::is_same_v<One, op::Observe>) {
          return ref::observe(numbered, o.index);
        } else if constexpr (requires { o.at; }) {
          return ref::read(numbered, o.at).value();
        } else if constexpr (One::role != Role::layout && requires { o.index; }) {
          return ref::read_flat(numbered, o.index).value();
        }
        return std::nullopt;
      },
      op);
}

}  // namespace

Oracle::Oracle(const Trial& trial, const Profile& profile)
    : trial_(trial), profile_(profile), effects_(trial.outline.size()) {
  std::vector<const Ints*> dims(slot_count(trial.program));
  // Kept from one step to the next, since many steps in a row may read or write one tensor.
  ref::Tensor numbered{{}, {F32{}}, the_padding, profile.limits};
  for (std::size_t k = 0; k < effects_.size(); ++k) {
    const Step& step = trial.program.steps[k];
    const Forecast& forecast = trial.outline[k];
    if (forecast.refusal) continue;
    undecided_ += forecast.undecided ? 1 : 0;
    static const OpSet wholesale = ops<op::Filled, op::FromValues, op::Inspect, op::Assign>();
    if (!wholesale[step.op.index()]) {
      if (numbered.dims != *dims[index_of(step.in)]) {
        numbered = ref::numbered(*dims[index_of(step.in)], profile.limits).value();
        numbered.padding = the_padding;
      }
      if (makes_tensor(step.op)) {
        ref::Tensor result = apply_layout(step.op, numbered).value();
        effects_[k].sources = std::move(result.cells);
        effects_[k].sources.push_back(result.padding);
      } else {
        effects_[k].cell = cell_named(step.op, numbered);
      }
    }
    if (makes_tensor(step.op)) dims[index_of(step.out)] = &forecast.dims;
  }
}

Trace Oracle::trace(std::size_t choice) const {
  // Most libraries copy at every undecided step or at none, so those two come first.
  std::size_t copies = choice == 1 ? choices() - 1 : choice - (choice > 1 ? 1 : 0);
  Memory memory;
  std::vector<Memory::Tensor> tensors(slot_count(trial_.program) + 1);
  Trace trace(effects_.size());
  for (std::size_t k = 0; k < trace.size(); ++k) {
    const Step& step = trial_.program.steps[k];
    const Forecast& forecast = trial_.outline[k];
    const Effect& effect = effects_[k];
    Observation& seen = trace[k];
    if (forecast.refusal) {
      seen = {Outcome::refused, static_cast<int>(*forecast.refusal)};
      continue;
    }
    const Memory::Tensor& in = tensors[index_of(step.in)];
    Memory::Tensor& out = tensors[index_of(makes_tensor(step.op) ? step.out : step.in)];
    std::visit(
        [&]<class One>(const One& o) {
          if constexpr (std::is_same_v<One, op::Filled>) {
            const ref::Tensor made = ref::filled(o.dims, o.value, profile_.limits).value();
            out = memory.allocate(made.cells, made.padding);
          } else if constexpr (std::is_same_v<One, op::FromValues>) {
            const ref::Tensor made =
                ref::from_values(o.dims, expand(o.values), profile_.limits).value();
            out = memory.allocate(made.cells, made.padding);
          } else if constexpr (One::role == Role::layout) {
            bool shares = profile_.aliasing.*One::aliasing == Alias::always;
            if (forecast.undecided) shares = std::exchange(copies, copies / 2) % 2 == 0;
            out = shared_with(in, effect.sources);
            if (!shares) out = memory.allocate(memory.load(out), out.padding);
          } else if constexpr (std::is_same_v<One, op::Assign>) {
            memory.store(in, memory.load(tensors[index_of(o.from)]));
          } else if constexpr (One::role == Role::change) {
            memory.cell(in, effect.cell.value()) = o.value;
          } else if (effect.cell) {
            seen.value = effect.cell == the_padding ? in.padding : memory.cell(in, *effect.cell);
          }
        },
        step.op);
    if (gives_value(step.op)) continue;
    seen.dims = forecast.dims;
    seen.numel = std::ssize(out.addresses);
    if (reads_cells(step)) seen.cells = memory.load(out);
  }
  return trace;
}

}  // namespace tensorlaws::detail
