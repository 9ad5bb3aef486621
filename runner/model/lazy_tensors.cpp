#include "runner/model/lazy_tensors.hpp"

#include <map>
#include <memory>
#include <utility>

namespace tensorlaws::detail {
namespace {

namespace maps = reference::maps;

/// A copy of a `std::function` is deep, and these refer to each other many times over.
template <class Function>
auto shared(Function function) {
  return [held = std::make_shared<Function>(std::move(function))](const Ints& at) {
    return (*held)(at);
  };
}

maps::Map in_order(const Ints& input, const Ints& dims) {
  return {dims, [=](const Ints& at) { return coordinate_of(input, flat_index(dims, at)); }};
}

}  // namespace

Ints coordinate_named(const Op& op, const Ints& dims) {
  Int index = 0;
  for_each_field_of_type<Int>(op, [&](const Field&, Int flat) { index = flat; });
  for_each_field_of_type<Ints>(op,
                               [&](const Field&, const Ints& at) { index = flat_index(dims, at); });
  return coordinate_of(dims, index);
}

LazyTensors::Reader LazyTensors::reader(Slot slot) const {
  const Tensor& tensor = tensors_[index_of(slot)];
  const Reader& cells = buffers_[tensor.buffer].cells;
  if (!tensor.in_buffer) return cells;
  return [cells, in_buffer = tensor.in_buffer](const Ints& at) { return cells(in_buffer(at)); };
}

std::vector<Ints> LazyTensors::written(Slot slot) const {
  const Tensor& tensor = tensors_[index_of(slot)];
  return tensor.in_buffer ? std::vector<Ints>() : buffers_[tensor.buffer].written;
}

LazyTensors::Tensor LazyTensors::allocate(const Ints& dims, Reader cells) {
  buffers_.push_back({shared(std::move(cells))});
  return {dims, buffers_.size() - 1};
}

LazyTensors::Reader LazyTensors::cells_of_source(std::size_t k) const {
  const Op& op = trial_.program.steps[k].op;
  return [&op, &dims = trial_.forecasts[k].dims](const Ints& at) -> Cell {
    const auto* source = std::get_if<op::FromValues>(&op);
    if (!source) return {constant_of(op)};
    const Int index = flat_index(dims, at);
    const auto* recipe = std::get_if<Recipe>(&source->values);
    return {recipe ? cell_of(*recipe, index) : std::get<std::vector<F32>>(source->values)[index],
            &dims, at};
  };
}

LazyTensors::Reader LazyTensors::cells_of_mix(const Step& step, const maps::Mix& mix) const {
  std::vector<Reader> inputs;
  for_each_operand(step, [&](Slot slot) { inputs.push_back(reader(slot)); });
  return [inputs, mix, constant = constant_of(step.op)](const Ints& at) {
    const auto cell = mix.source(at);
    return cell ? inputs[cell->input](cell->at) : Cell{constant};
  };
}

void LazyTensors::place(const Tensor& target, const maps::Map& places, const Reader& source) {
  Buffer& buffer = buffers_[target.buffer];
  std::map<Ints, Cell> placed;
  for (Int index = 0; index < cell_count(places.dims); ++index) {
    const Ints from = coordinate_of(places.dims, index);
    const Ints to = places.source(from);
    buffer.written.push_back(target.in_buffer ? target.in_buffer(to) : to);
    placed[buffer.written.back()] = source(from);
  }
  buffer.cells = shared([placed = std::move(placed), others = buffer.cells](const Ints& at) {
    const auto found = placed.find(at);
    return found != placed.end() ? found->second : others(at);
  });
}

void LazyTensors::perform(std::size_t k, bool shares) {
  const Step& step = trial_.program.steps[k];
  const Ints& dims = trial_.forecasts[k].dims;
  const Role role = role_of(step.op);
  if (role == Role::look) return;
  Tensor& shown = tensors_[index_of(shown_by(step))];
  if (role == Role::source) {
    shown = allocate(dims, cells_of_source(k));
    return;
  }
  if (names_one_cell(step.op)) {
    return place(shown, {{}, [&](const Ints&) { return coordinate_named(step.op, dims); }},
                 [&](const Ints&) { return Cell{constant_of(step.op)}; });
  }
  std::vector<Ints> shapes;
  Slot last{};
  for_each_operand(step,
                   [&](Slot slot) { shapes.push_back(tensors_[index_of(last = slot)].dims); });
  if (std::holds_alternative<op::Assign>(step.op)) {
    buffers_[shown.buffer].cells = shared(reader(last));
    return;
  }

  const auto follow = [&](const maps::Map& map) {
    const auto through_map = [&map](const auto& next) {
      return [next, source = map.source](const Ints& at) { return next(source(at)); };
    };
    const Tensor input = tensors_[index_of(step.in)];
    if (!shares) {
      shown = allocate(dims, through_map(reader(step.in)));
    } else if (input.in_buffer) {
      shown = {dims, input.buffer, shared(through_map(input.in_buffer))};
    } else {
      shown = {dims, input.buffer, shared(map.source)};
    }
  };
  const Overloaded apply{
      follow,
      [&](const InOrder&) { follow(in_order(shapes.front(), dims)); },
      [&](const maps::Mix& mix) { shown = allocate(dims, cells_of_mix(step, mix)); },
      [&](const Placement& places) {
        const Reader source = reader(last);
        const maps::Map spread = maps::broadcast_to(shapes.back(), places.map.dims).value();
        if (role == Role::layout) shown = allocate(dims, reader(step.in));
        place(shown, places.map, [&](const Ints& at) { return source(spread.source(at)); });
      },
  };
  std::visit(apply, map_of(step.op, shapes, no_limits).value());
}

}  // namespace tensorlaws::detail
