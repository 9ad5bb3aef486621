#include "loops/axes.hpp"

#include <utility>

namespace tensorlaws::impl::loops {
namespace {

/// Walks an axis from its other end, which copies the same cells.
void turn(Axis& axis, Nest& nest) {
  nest.in += (axis.extent - 1) * axis.in;
  nest.out += (axis.extent - 1) * axis.out;
  axis = {axis.extent, -axis.in, -axis.out};
}

void insert_by_output_stride(Axes& axes, Axis axis) {
  axes.push(axis);
  for (Axis* at = &axes.back(); at != axes.begin() && at[-1].out > at->out; --at) {
    std::swap(at[-1], *at);
  }
}

bool continues(Axis outer, Axis inner) {
  return outer.in == inner.extent * inner.in && outer.out == inner.extent * inner.out;
}

}  // namespace

Nest simplify(const Cell* in, std::span<const Index> in_strides, Cell* out,
              std::span<const Index> out_strides, std::span<const Index> dims) {
  Nest nest{in, out, {}};
  Axes sorted;
  for (std::size_t k = dims.size(); k-- > 0;) {
    if (dims[k] == 1) continue;
    Axis axis{dims[k], in_strides[k], out_strides[k]};
    if (axis.out < 0) turn(axis, nest);
    insert_by_output_stride(sorted, axis);
  }
  for (const Axis& axis : sorted) {
    if (nest.axes.count() > 0 && continues(axis, nest.axes.back())) {
      nest.axes.back().extent *= axis.extent;
    } else {
      nest.axes.push(axis);
    }
  }
  for (Axis& axis : nest.axes) {
    if (axis.in == -1 && &axis != nest.axes.begin()) turn(axis, nest);
  }
  return nest;
}

}  // namespace tensorlaws::impl::loops
