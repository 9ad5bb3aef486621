#include <algorithm>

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
    lay_out(v, out, axes.steps());
    for (Int n = 0; n < v.shape().numel() / columns; ++n, out += columns) {
      F32* const split = out + std::clamp<Int>(edge + n % rows, 0, columns);
      std::fill(upper ? out : split, upper ? split : out + columns, F32{});
    }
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
