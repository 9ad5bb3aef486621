#include <tensorlaws/reference/steps.hpp>

#include <algorithm>
#include <limits>
#include <stdexcept>
#include <utility>

#include <tensorlaws/reference/layout.hpp>
#include <tensorlaws/reference/maps.hpp>

#include "positions.hpp"

namespace tensorlaws::detail {

namespace ref = reference;
namespace maps = reference::maps;

Result<Ints> dims_after(const Op& op, const Ints& input, const Ints& from, const Limits& limits) {
  using Dims = Result<Ints>;
  const auto of = [](Result<maps::Map> map) -> Dims {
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
            if (input != from) return refuse(Error::shape_mismatch);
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
      },
      op);
}

Result<ref::Tensor> apply_layout(const Op& op, const ref::Tensor& input) {
  using Made = Result<ref::Tensor>;
  return std::visit(
      Overloaded{
          [&](const op::Clone&) -> Made { return ref::clone(input); },
          [&](const op::Reshape& o) { return ref::reshape(input, o.dims); },
          [&](const op::Squeeze& o) { return ref::squeeze(input, o.axis); },
          [&](const op::Unsqueeze& o) { return ref::unsqueeze(input, o.axis); },
          [&](const op::Permute& o) { return ref::permute(input, o.axes); },
          [&](const op::Transpose& o) { return ref::transpose(input, o.axes[0], o.axes[1]); },
          [&](const op::BroadcastTo& o) { return ref::broadcast_to(input, o.dims); },
          [&](const op::Slice& o) { return ref::slice(input, o.axis, o.start, o.stop, o.step); },
          [&](const op::Narrow& o) { return ref::narrow(input, o.axis, o.start, o.length); },
          [&](const op::Select& o) { return ref::select(input, o.axis, o.index); },
          [&](const op::Flip& o) { return ref::flip(input, o.axis); },
          []<class Other>(const Other&) -> Made {
            static_assert(Other::role != Role::layout, "a layout operation is missing above");
            throw std::invalid_argument("not a layout operation");
          },
      },
      op);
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
