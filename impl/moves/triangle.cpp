#include <algorithm>

#include "loops/indexed.hpp"
#include "moves/odometer.hpp"
#include "moves/output.hpp"

namespace tensorlaws::impl {
namespace {

using namespace detail;

Result<Shape> write_triangle(Output& output, const View& v, bool upper, Int diagonal) {
  const std::size_t rank = v.shape().rank();
  if (rank < 2) return refuse(Error::axis_out_of_bounds);
  return output.write(axes_of(v).dims(), v.limits(), [&](F32* out, const Axes& axes) {
    const Int rows = axes.extents[rank - 2], columns = axes.extents[rank - 1];
    const Int edge = std::clamp(diagonal, -rows, columns) + (upper ? 0 : 1);
    // The loop reads rows that have no gap, so any others are first laid out in the result.
    const bool in_place = v.strides().back() != 1;
    if (in_place) lay_out(v, out, axes.steps());
    const F32* const in = in_place ? out : v.data();
    const auto strides = in_place ? axes.steps() : v.strides();
    Odometer matrices(axes.dims().first(rank - 2), strides);
    matrices.advance(axes.cells() / (rows * columns), [&](Int n, Int offset) {
      loops::cut_matrix(as_cells(in) + offset, {rows, columns, strides[rank - 2], edge, upper},
                        as_cells(out) + n * rows * columns);
    });
  });
}

}  // namespace

Result<Tensor> triangle(const View& v, bool upper, Int diagonal) {
  return new_tensor(write_triangle, v, upper, diagonal);
}

Result<Shape> triangle(const View& v, bool upper, Int diagonal, std::span<F32> out) {
  return in_buffer(out, write_triangle, v, upper, diagonal);
}

}  // namespace tensorlaws::impl
