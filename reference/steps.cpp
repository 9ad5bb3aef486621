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

Result<AnyMap> map_of(const Op& op, std::span<const Ints> inputs, const Limits& limits) {
  using Found = Result<AnyMap>;
  const Ints no_input;
  const Ints& input = inputs.empty() ? no_input : inputs[0];
  const auto all = [&] { return std::vector(inputs.begin(), inputs.end()); };
  const auto in_order = [](Result<Ints> dims) -> Found {
    if (!dims) return refuse(dims.error());
    return InOrder{std::move(*dims)};
  };
  const auto unless_refused = [&](const auto& position) -> Found {
    if (!position) return refuse(position.error());
    return InOrder{input};
  };
  const auto placing = [&](Result<maps::Map> map) -> Found {
    if (!map) return refuse(map.error());
    return Placement{input, std::move(*map)};
  };
  const Overloaded map{
      [&](const op::Filled& o) { return in_order(ref::shape(o.dims, limits)); },
      [&](const op::FromValues& o) -> Found {
        Found dims = in_order(ref::shape(o.dims, limits));
        if (!dims || ref::logical_numel(o.dims) == count_of(o.values)) return dims;
        return refuse(Error::value_count_mismatch);
      },
      [&](const OneOf<op::Inspect, op::Observe, op::Clone, op::Pointwise, op::Exchange> auto&) {
        return InOrder{input};
      },
      [&](const OneOf<op::Read, op::Write> auto& o) {
        return unless_refused(ref::wrap_coordinate(input, o.at));
      },
      [&](const OneOf<op::ReadFlat, op::WriteFlat> auto& o) {
        return unless_refused(ref::wrap_flat(input, o.index));
      },
      [&](const op::Assign&) -> Found {
        if (input != inputs[1]) return refuse(Error::shape_mismatch);
        return InOrder{input};
      },
      [&](const op::Reshape& o) { return in_order(maps::reshape(input, o.dims, limits)); },
      [&](const op::Squeeze& o) { return in_order(maps::squeeze(input, o.axis)); },
      [&](const op::Unsqueeze& o) { return in_order(maps::unsqueeze(input, o.axis, limits)); },
      [&](const op::Permute& o) { return maps::permute(input, o.axes); },
      [&](const op::Transpose& o) { return maps::transpose(input, o.axes[0], o.axes[1]); },
      [&](const op::BroadcastTo& o) { return maps::broadcast_to(input, o.dims, limits); },
      [&](const op::Slice& o) { return maps::slice(input, o.axis, o.start, o.stop, o.step); },
      [&](const op::Narrow& o) { return maps::narrow(input, o.axis, o.start, o.length, limits); },
      [&](const op::Select& o) { return maps::select(input, o.axis, o.index); },
      [&](const op::Flip& o) { return maps::flip(input, o.axis); },
      [&](const op::IndexSelect& o) {
        return maps::index_select(input, o.axis, o.indices, limits);
      },
      [&](const op::Gather& o) { return maps::gather(input, o.axis, o.dims, o.indices, limits); },
      [&](const op::Scatter& o) {
        return placing(maps::scatter(input, o.axis, o.indices, inputs[1]));
      },
      [&](const op::Subscript& o) { return maps::subscript(input, o.items, limits); },
      [&](const op::Replace& o) {
        return placing(maps::replace(input, o.items, inputs[1], limits));
      },
      [&](const op::Split& o) {
        return maps::split(input, o.axis, o.sizes, limits).map([&](const auto& pieces) {
          return pieces.at(static_cast<std::size_t>(o.piece));
        });
      },
      [&](const op::Concat& o) { return maps::concat(all(), o.axis, limits); },
      [&](const op::Stack& o) { return maps::stack(all(), o.axis, limits); },
      [&](const op::Pad& o) { return maps::pad(input, o.before, o.after, o.mode, limits); },
      [&](const op::Tile& o) { return maps::tile(input, o.counts, limits); },
      [&](const op::Repeat& o) { return maps::repeat(input, o.axis, o.counts, limits); },
      [&](const op::Roll& o) { return maps::roll(input, o.axis, o.shift); },
      [&](const op::Where& o) { return maps::where(input, o.mask, inputs[1]); },
      [&](const op::Pick& o) { return maps::pick(input, o.items, limits); },
      [&](const OneOf<op::Put, op::PutCopy> auto& o) {
        return placing(maps::put(input, o.items, inputs[1], limits));
      },
      [&](const op::Triangle& o) { return maps::triangle(input, o.upper, o.diagonal); },
  };
  return std::visit([&](const auto& o) -> Found { return map(o); }, op);
}

namespace {

Result<ref::Tensor> by_its_map(const Op& op, std::span<const ref::Tensor* const> inputs,
                               const Limits& limits) {
  auto found = map_of(op, ref::shapes_of(inputs), limits);
  if (!found) return refuse(found.error());
  const ref::Tensor& t = *inputs[0];
  return std::visit(
      Overloaded{
          [&](InOrder& same) { return ref::relabelled(t, std::move(same.dims)); },
          [&](maps::Map& map) { return ref::mapped(t, std::move(map)); },
          [&](maps::Mix& mix) { return ref::mixed(inputs, std::move(mix), constant_of(op)); },
          [&](Placement& places) { return ref::placed(t, std::move(places.map), *inputs[1]); },
      },
      *found);
}

}  // namespace

Result<Ints> dims_after(const Op& op, std::span<const Ints> inputs, const Limits& limits) {
  auto found = map_of(op, inputs, limits);
  if (!found) return refuse(found.error());
  return std::visit([](auto& map) { return std::move(map.dims); }, *found);
}

Result<Ints> dims_after(const Op& op, const Ints& input, const Limits& limits) {
  return dims_after(op, std::span(&input, 1), limits);
}

Result<ref::Tensor> tensor_after(const Op& op, std::span<const ref::Tensor* const> inputs,
                                 const Limits& limits) {
  if (const auto* o = std::get_if<op::Filled>(&op)) return ref::filled(o->dims, o->value, limits);
  if (const auto* o = std::get_if<op::FromValues>(&op))
    return ref::from_values(o->dims, expand(o->values), limits);
  const ref::Tensor& t = *inputs[0];
  if (const auto* o = std::get_if<op::Write>(&op)) return ref::write(t, o->at, o->value);
  if (const auto* o = std::get_if<op::WriteFlat>(&op))
    return ref::write_flat(t, o->index, o->value);
  // Without the target's cells, so that a refusal does not cost a copy of them.
  if (std::holds_alternative<op::Assign>(op))
    return ref::assign({t.dims, {}, t.padding, t.limits}, *inputs[1]);
  if (const auto* o = std::get_if<op::Put>(&op)) return ref::put(t, o->items, *inputs[1]);
  // Their cells stay in order, but they drop the padding.
  if (std::holds_alternative<op::Pointwise>(op)) return ref::pointwise(t);
  if (std::holds_alternative<op::Exchange>(op)) return ref::exchange(t);
  return by_its_map(op, inputs, limits);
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
  for_each_operand(step, [&](Slot slot) { shapes.push_back(dims(slot)); });
  return shapes;
}

Result<Ints> ShapeWalker::result(const Step& step) const {
  auto made = dims_after(step.op, inputs(step), limits_);
  if (made && step.op.into && *made != dims(*step.op.into)) return refuse(Error::shape_mismatch);
  return made;
}

void ShapeWalker::add(const Step& step, Ints dims) {
  if (!makes_tensor(step.op)) return;
  shapes_.resize(std::max(shapes_.size(), index_of(step.out) + 1));
  shapes_[index_of(step.out)] = std::move(dims);
}

Ints axes_of(const PickItems& items, Int rank) {
  Int spare = std::max<Int>(rank - static_cast<Int>(axes_taken(items)), 0);
  Ints axes;
  Int axis = 0;
  for (const PickItem& one : items) {
    axes.push_back(axis);
    axis += is_ellipsis(one) ? std::exchange(spare, 0) : static_cast<Int>(axes_taken(one));
  }
  return axes;
}

Ints axes_of(const Subscript& items, Int rank) { return axes_of(as_pick_items(items), rank); }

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
  const auto place_items = [&](auto& items) {
    const Ints axes = axes_of(items, rank);
    for (std::size_t i = 0; i < axes.size(); ++i) {
      named_axis = axes[i];
      for_each_integer_in_item(items[i], place);
    }
  };
  if (Subscript* items = items_of(op)) return place_items(*items);
  if (PickItems* items = pick_items_of(op)) return place_items(*items);
  for_each_integer(op, place);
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
