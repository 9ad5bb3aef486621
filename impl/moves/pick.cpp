// The operations that take any number of indices and masks.

#include "moves/picked.hpp"

namespace tensorlaws::impl {
namespace {

using namespace detail;

Result<Shape> write_pick(Output& output, const View& v, const PickItems& items) {
  const auto picked = Picked::make(v.shape(), items, v.limits());
  if (!picked) return refuse(picked.error());
  return output.write(
      dense_axes(picked->shape()).dims(), v.limits(),
      [&](F32* out, const Axes& axes) { picked->read(v.data(), v.strides(), out, axes.steps()); });
}

Result<Picked> check_put(const View& target, const PickItems& items, const View& source) {
  auto picked = Picked::make(target.shape(), items, target.limits());
  if (!picked) return picked;
  if (!stretched(axes_of(source), dense_axes(picked->shape()).dims()))
    return refuse(Error::shape_mismatch);
  if (picked->names_a_cell_twice()) return refuse(Error::duplicate_index);
  return picked;
}

void put_checked(F32* target, std::span<const Int> strides, const Picked& picked,
                 const View& source) {
  if (picked.shape().numel() == 0) return;
  picked.write(source.data(),
               stretched(axes_of(source), dense_axes(picked.shape()).dims())->steps(), target,
               strides);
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
