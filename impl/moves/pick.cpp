// The operations that take any number of indices and masks.

#include <algorithm>
#include <array>

#include "loops/indexed.hpp"
#include "moves/output.hpp"
#include "moves/picked.hpp"

namespace tensorlaws::impl {
namespace {

using namespace detail;

void copy_between(const F32* in, Planes from, F32* out, Planes to) {
  const loops::Nest plane =
      loops::simplify(as_cells(in) + from.shift, from.plane.steps(), as_cells(out) + to.shift,
                      to.plane.steps(), to.plane.dims());
  constexpr Int batch = 1024;
  std::array<Int, batch> sources, targets;
  for (Int left = to.places.count(); left > 0; left -= batch) {
    const Int count = std::min(left, batch);
    from.places.next({sources.data(), sources.data() + count});
    to.places.next({targets.data(), targets.data() + count});
    loops::copy_planes(plane, {sources.data(), targets.data(), count});
  }
}

Result<Shape> write_pick(Output& output, const View& v, const PickItems& items) {
  const auto picked = Picked::make(v.shape(), items, v.limits());
  if (!picked) return refuse(picked.error());
  const Axes result = dense_axes(picked->shape());
  return output.write(result.dims(), v.limits(), [&](F32* out, const Axes& axes) {
    copy_between(v.data(), picked->in_input(v.strides()), out, picked->in_picked(axes.steps()));
  });
}

std::optional<Axes> broadcast_over(const View& source, const Picked& picked) {
  return stretched(axes_of(source), dense_axes(picked.shape()).dims());
}

Result<Picked> check_put(const View& target, const PickItems& items, const View& source) {
  auto picked = Picked::make(target.shape(), items, target.limits());
  if (!picked) return picked;
  if (!broadcast_over(source, *picked)) return refuse(Error::shape_mismatch);
  if (picked->names_a_cell_twice()) return refuse(Error::duplicate_index);
  return picked;
}

void put_checked(F32* target, std::span<const Int> strides, const Picked& picked,
                 const View& source) {
  if (picked.shape().numel() == 0) return;
  copy_between(source.data(), picked.in_picked(broadcast_over(source, picked)->steps()), target,
               picked.in_input(strides));
}

Result<Shape> write_put_copy(Output& output, const View& v, const PickItems& items,
                             const View& source) {
  const auto picked = check_put(v, items, source);
  if (!picked) return refuse(picked.error());
  return output.write(axes_of(v).dims(), v.limits(), [&](F32* out, const Axes& axes) {
    lay_out(v, out, axes.steps());
    put_checked(out, axes.steps(), *picked, source);
  });
}

}  // namespace

Result<Tensor> pick(const View& v, const PickItems& items) {
  return new_tensor(write_pick, v, items);
}

Result<Shape> pick(const View& v, const PickItems& items, std::span<F32> out) {
  return in_buffer(out, write_pick, v, items);
}

Result<void> put(View& target, const PickItems& items, const View& source) {
  return check_put(target, items, source).map([&](const Picked& picked) {
    const bool overlaps = picked.shape().numel() > 0 && Access::same_buffer(target, source);
    put_checked(target.data(), target.strides(), picked, overlaps ? clone(source).view() : source);
  });
}

Result<void> put(Tensor& target, const PickItems& items, const View& source) {
  return put(Access::cells_of(target), items, source);
}

Result<Tensor> put_copy(const View& v, const PickItems& items, const View& source) {
  return new_tensor(write_put_copy, v, items, source);
}

Result<Shape> put_copy(const View& v, const PickItems& items, const View& source,
                       std::span<F32> out) {
  return in_buffer(out, write_put_copy, v, items, source);
}

}  // namespace tensorlaws::impl
