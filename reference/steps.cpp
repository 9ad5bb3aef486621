#include <tensorlaws/reference/steps.hpp>

#include <algorithm>
#include <limits>
#include <stdexcept>
#include <utility>

#include <tensorlaws/reference/layout.hpp>
#include <tensorlaws/reference/maps.hpp>

#include <tensorlaws/reference/moves.hpp>
#include "assemble.hpp"
#include "positions.hpp"

namespace tensorlaws::detail {

namespace ref = reference;
namespace maps = reference::maps;

namespace {

Result<maps::Map> kept_piece(const op::Split& o, const Ints& input, const Limits& limits) {
  return maps::split(input, o.axis, o.sizes, limits).map([&](const auto& pieces) {
    return pieces.at(static_cast<std::size_t>(o.piece));
  });
}

}  // namespace

Result<Ints> dims_after(const Op& op, std::span<const Ints> inputs, const Limits& limits) {
  using Dims = Result<Ints>;
  const Ints no_input;
  const Ints& input = inputs.empty() ? no_input : inputs[0];
  const auto of = [](auto map) -> Dims {
    if (!map) return refuse(map.error());
    return std::move(map->dims);
  };
  const auto unless_refused = [&](const auto& position) -> Dims {
    if (!position) return refuse(position.error());
    return input;
  };
  return std::visit(
      Overloaded{
          [&](const op::Filled& o) { return ref::shape(o.dims, limits); },
          [&](const op::FromValues& o) -> Dims {
            auto dims = ref::shape(o.dims, limits);
            if (!dims || ref::logical_numel(o.dims) == count_of(o.values)) return dims;
            return refuse(Error::value_count_mismatch);
          },
          [&](const op::Inspect&) -> Dims { return input; },
          [&](const op::Observe&) -> Dims { return input; },
          [&](const op::Read& o) { return unless_refused(ref::wrap_coordinate(input, o.at)); },
          [&](const op::Write& o) { return unless_refused(ref::wrap_coordinate(input, o.at)); },
          [&](const op::ReadFlat& o) { return unless_refused(ref::wrap_flat(input, o.index)); },
          [&](const op::WriteFlat& o) { return unless_refused(ref::wrap_flat(input, o.index)); },
          [&](const op::Assign&) -> Dims {
            if (input != inputs[1]) return refuse(Error::shape_mismatch);
            return input;
          },
          [&](const op::Clone&) -> Dims { return input; },
          [&](const op::Reshape& o) { return maps::reshape(input, o.dims, limits); },
          [&](const op::Squeeze& o) { return maps::squeeze(input, o.axis); },
          [&](const op::Unsqueeze& o) { return maps::unsqueeze(input, o.axis, limits); },
          [&](const op::Permute& o) { return of(maps::permute(input, o.axes)); },
          [&](const op::Transpose& o) { return of(maps::transpose(input, o.axes[0], o.axes[1])); },
          [&](const op::BroadcastTo& o) { return of(maps::broadcast_to(input, o.dims, limits)); },
          [&](const op::Slice& o) {
            return of(maps::slice(input, o.axis, o.start, o.stop, o.step));
          },
          [&](const op::Narrow& o) {
            return of(maps::narrow(input, o.axis, o.start, o.length, limits));
          },
          [&](const op::Select& o) { return of(maps::select(input, o.axis, o.index)); },
          [&](const op::Flip& o) { return of(maps::flip(input, o.axis)); },
          [&](const op::IndexSelect& o) {
            return of(maps::index_select(input, o.axis, o.indices, limits));
          },
          [&](const op::Gather& o) {
            return of(maps::gather(input, o.axis, o.dims, o.indices, limits));
          },
          [&](const op::Scatter& o) {
            return unless_refused(maps::scatter(input, o.axis, o.indices, inputs[1]));
          },
          [&](const op::Subscript& o) { return of(maps::subscript(input, o.items, limits)); },
          [&](const op::Replace& o) {
            return unless_refused(maps::replace(input, o.items, inputs[1], limits));
          },
          [&](const op::Split& o) { return of(kept_piece(o, input, limits)); },
          [&](const op::Concat& o) {
            return of(maps::concat({inputs.begin(), inputs.end()}, o.axis, limits));
          },
          [&](const op::Stack& o) {
            return of(maps::stack({inputs.begin(), inputs.end()}, o.axis, limits));
          },
          [&](const op::Pad& o) { return of(maps::pad(input, o.before, o.after, o.mode, limits)); },
          [&](const op::Tile& o) { return of(maps::tile(input, o.counts, limits)); },
          [&](const op::Repeat& o) { return of(maps::repeat(input, o.axis, o.counts, limits)); },
          [&](const op::Roll& o) { return of(maps::roll(input, o.axis, o.shift)); },
          [&](const op::Where& o) { return of(maps::where(input, o.mask, inputs[1])); },
          [&](const op::Pointwise&) -> Dims { return input; },
      },
      op);
}

Result<Ints> dims_after(const Op& op, const Ints& input, const Limits& limits) {
  return dims_after(op, std::span(&input, 1), limits);
}

Result<ref::Tensor> tensor_after(const Op& op, std::span<const ref::Tensor* const> inputs,
                                 const Limits& limits) {
  using Made = Result<ref::Tensor>;
  const ref::Tensor no_input;
  const ref::Tensor& t = inputs.empty() ? no_input : *inputs[0];
  return std::visit(
      Overloaded{
          [&](const op::Filled& o) { return ref::filled(o.dims, o.value, limits); },
          [&](const op::FromValues& o) {
            return ref::from_values(o.dims, expand(o.values), limits);
          },
          [&](const OneOf<op::Inspect, op::Read, op::ReadFlat, op::Observe> auto&) -> Made {
            return t;
          },
          [&](const op::Write& o) { return ref::write(t, o.at, o.value); },
          [&](const op::WriteFlat& o) { return ref::write_flat(t, o.index, o.value); },
          // Without the target's cells, so that a refusal does not cost a copy of them.
          [&](const op::Assign&) {
            return ref::assign({t.dims, {}, t.padding, t.limits}, *inputs[1]);
          },
          [&](const op::Clone&) -> Made { return ref::clone(t); },
          [&](const op::Reshape& o) { return ref::reshape(t, o.dims); },
          [&](const op::Squeeze& o) { return ref::squeeze(t, o.axis); },
          [&](const op::Unsqueeze& o) { return ref::unsqueeze(t, o.axis); },
          [&](const op::Permute& o) { return ref::permute(t, o.axes); },
          [&](const op::Transpose& o) { return ref::transpose(t, o.axes[0], o.axes[1]); },
          [&](const op::BroadcastTo& o) { return ref::broadcast_to(t, o.dims); },
          [&](const op::Slice& o) { return ref::slice(t, o.axis, o.start, o.stop, o.step); },
          [&](const op::Narrow& o) { return ref::narrow(t, o.axis, o.start, o.length); },
          [&](const op::Select& o) { return ref::select(t, o.axis, o.index); },
          [&](const op::Flip& o) { return ref::flip(t, o.axis); },
          [&](const op::IndexSelect& o) { return ref::index_select(t, o.axis, o.indices); },
          [&](const op::Gather& o) { return ref::gather(t, o.axis, o.dims, o.indices); },
          [&](const op::Scatter& o) { return ref::scatter(t, o.axis, o.indices, *inputs[1]); },
          [&](const op::Subscript& o) { return ref::subscript(t, o.items); },
          [&](const op::Replace& o) { return ref::replace(t, o.items, *inputs[1]); },
          // These three go by their maps, so that no piece or input is copied for nothing.
          [&](const op::Split& o) { return ref::mapped(t, kept_piece(o, t.dims, limits)); },
          [&](const op::Concat& o) {
            return ref::mixed(inputs, maps::concat(ref::shapes_of(inputs), o.axis, limits));
          },
          [&](const op::Stack& o) {
            return ref::mixed(inputs, maps::stack(ref::shapes_of(inputs), o.axis, limits));
          },
          [&](const op::Pad& o) { return ref::pad(t, o.before, o.after, o.mode, o.value); },
          [&](const op::Tile& o) { return ref::tile(t, o.counts); },
          [&](const op::Repeat& o) { return ref::repeat(t, o.axis, o.counts); },
          [&](const op::Roll& o) { return ref::roll(t, o.axis, o.shift); },
          [&](const op::Where& o) { return ref::where(t, o.mask, *inputs[1]); },
          [&](const op::Pointwise&) -> Made { return ref::pointwise(t); },
      },
      op);
}

Result<std::optional<F32>> cell_named(const Op& op, const ref::Tensor& input) {
  return std::visit(
      [&]<class One>(const One& o) -> Result<std::optional<F32>> {
        if constexpr (OneOf<One, op::Read, op::Write>) {
          return ref::read(input, o.at);
        } else if constexpr (OneOf<One, op::ReadFlat, op::WriteFlat>) {
          return ref::read_flat(input, o.index);
        } else if constexpr (OneOf<One, op::Observe>) {
          return ref::observe(input, o.index);
        } else {
          throw std::invalid_argument("cell_named lacks " + std::string(One::name));
        }
      },
      op);
}

std::optional<Slot> ShapeWalker::missing_input(const Step& step) const {
  std::optional<Slot> missing;
  for_each_input(step, [&](Slot slot) {
    if (!missing && (index_of(slot) >= shapes_.size() || !shapes_[index_of(slot)])) missing = slot;
  });
  return missing;
}

Ints ShapeWalker::first_input(const Step& step) const {
  return role_of(step.op) == Role::source ? Ints{} : dims(step.in);
}

std::vector<Ints> ShapeWalker::inputs(const Step& step) const {
  std::vector<Ints> shapes;
  for_each_input(step, [&](Slot slot) { shapes.push_back(dims(slot)); });
  return shapes;
}

void ShapeWalker::add(const Step& step, Ints dims) {
  if (!makes_tensor(step.op)) return;
  shapes_.resize(std::max(shapes_.size(), index_of(step.out) + 1));
  shapes_[index_of(step.out)] = std::move(dims);
}

Ints axes_of(const Subscript& items, Int rank) {
  Int spare = std::max<Int>(rank - std::ranges::count_if(items, takes_an_axis), 0);
  Ints axes;
  Int axis = 0;
  for (const SubscriptItem& one : items) {
    axes.push_back(axis);
    axis += is_ellipsis(one) ? std::exchange(spare, 0) : takes_an_axis(one) ? 1 : 0;
  }
  return axes;
}

void for_each_position(Op& op, const Ints& dims,
                       const std::function<void(const Field&, Int&, Int)>& use) {
  const Int rank = std::ssize(dims);
  const auto extent_of = [&](Int axis) {
    const auto k = ref::wrap_axis(axis, dims.size());
    return k ? dims[*k] : 0;
  };
  Int named_axis = rank;
  Int component = 0;
  const auto place = [&](const Field& field, Int& integer) {
    switch (field.role) {
      case FieldRole::axis:
      case FieldRole::axis_order:
        use(field, integer, std::max<Int>(rank, 1));
        named_axis = integer;
        return;
      case FieldRole::new_axis:
        return use(field, integer, rank + 1);
      case FieldRole::coordinate:
        return use(field, integer, extent_of(component++));
      case FieldRole::flat_index:
        return use(field, integer, cell_count(dims));
      case FieldRole::position:
      case FieldRole::bound:
      case FieldRole::indices:
        return use(field, integer, extent_of(named_axis));
      case FieldRole::extents:
      case FieldRole::target:
      case FieldRole::count:
      case FieldRole::raw_index:
      case FieldRole::step:
      case FieldRole::value:
      case FieldRole::cells:
      case FieldRole::other_input:
      case FieldRole::counts:
      case FieldRole::axis_counts:
      case FieldRole::shift:
      case FieldRole::mask:
      case FieldRole::items:
      case FieldRole::mode:
      case FieldRole::piece:
        return;
    }
  };
  Subscript* items = items_of(op);
  if (!items) return for_each_integer(op, place);
  const Ints axes = axes_of(*items, rank);
  for (std::size_t i = 0; i < axes.size(); ++i) {
    named_axis = axes[i];
    for_each_integer_in_item((*items)[i], place);
  }
}

Int nonzero_product(const Ints& dims) {
  ref::Nat product = 1;
  for (const Int extent : dims) {
    if (extent != 0) product *= extent;
  }
  return Int(std::min<ref::Nat>(abs(product), std::numeric_limits<Int>::max()));
}

Int cell_count(const Ints& dims) {
  return std::ranges::count(dims, 0) > 0 ? 0 : nonzero_product(dims);
}

Int flat_index(const Ints& dims, const Ints& coordinate) {
  return Int(ref::offset(dims, ref::wrap_coordinate(dims, coordinate).value()));
}

Ints coordinate_of(const Ints& dims, Int index) {
  return ref::unflatten(dims, ref::wrap_flat(dims, index).value()).value();
}

}  // namespace tensorlaws::detail
