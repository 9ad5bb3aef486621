// The operations with an index or a mask entry for each cell.
#include "moves/odometer.hpp"
#include "moves/positions.hpp"

namespace tensorlaws::impl {
namespace {

using namespace detail;

/// An index that has been checked against the tensor that it points into.
struct CheckedIndex {
  std::size_t axis;
  Int wrap;
};

Result<CheckedIndex> check_index(const Shape& indexed, Int axis, const Shape& index,
                                 const Ints& indices, auto check_entries) {
  if (indices.size() != index.numel()) return refuse(Error::value_count_mismatch);
  const auto k = axis_among(axis, indexed.rank());
  if (!k) return refuse(k.error());
  if (index.rank() != indexed.rank()) return refuse(Error::index_rank_mismatch);
  if (!equal_off_axis(index, indexed, *k)) return refuse(Error::index_shape_mismatch);
  return check_entries(*k).map([&](Int wrap) { return CheckedIndex{*k, wrap}; });
}

/// Calls `move(offset, row, place)` for each row of an index of shape `dense`. The row starts at
/// `place` in the index, and its entries count from `offset` in the tensor that they point into.
void for_each_row(Axes indexed, const Axes& dense, const Ints& indices, CheckedIndex checked,
                  auto move) {
  const Int stride = std::exchange(indexed.strides[checked.axis], 0);
  // The last axes make one row while they are evenly spaced.
  std::size_t outer = dense.rank;
  Int count = 1;
  Int step = 0;
  for (; outer > 0; count *= dense.extents[--outer]) {
    if (count == 1) step = indexed.strides[outer - 1];
    if (dense.extents[outer - 1] > 1 && indexed.strides[outer - 1] != count * step) break;
  }

  Odometer rows(dense.dims().first(outer), indexed.steps());
  for (Int place = 0; place < std::ssize(indices); place += count) {
    const Int here = rows.offset();
    rows.advance();
    const Int fetched = place + count < std::ssize(indices) ? indexed.extents[checked.axis] : 0;
    move(here,
         loops::IndexedRow{indices.data() + place, count, step, stride, checked.wrap,
                           rows.offset() - here, fetched},
         place);
  }
}

Result<Shape> write_gather(Output& output, const View& v, Int axis, const Ints& dims,
                           const Ints& indices) {
  const auto shape = Shape::make(dims, v.limits());
  if (!shape) return shape;
  const auto checked = check_index(v.shape(), axis, *shape, indices, [&](std::size_t k) {
    return check_indices(indices, v.shape()[k]);
  });
  if (!checked) return refuse(checked.error());
  return output.write(dims, v.limits(), [&](F32* out, const Axes& axes) {
    for_each_row(axes_of(v), axes, indices, *checked,
                 [&](Int offset, loops::IndexedRow row, Int place) {
                   loops::gather_row(as_cells(v.data()) + offset, row, as_cells(out) + place);
                 });
  });
}

Result<Shape> write_scatter(Output& output, const View& v, Int axis, const Ints& indices,
                            const View& source) {
  const Axes index = dense_axes(source.shape());
  const auto checked = check_index(v.shape(), axis, source.shape(), indices, [&](std::size_t k) {
    return check_distinct(indices, index.extents[k], index.strides[k], v.shape()[k]);
  });
  if (!checked) return refuse(checked.error());

  return output.write(axes_of(v).dims(), v.limits(), [&](F32* out, const Axes& axes) {
    // With no duplicate, as many cells as there are places leave none of the old ones.
    if (indices.size() < v.shape().numel()) lay_out(v, out, axes.steps());
    const View cells = is_dense(source) ? source : clone(source).view();
    for_each_row(axes, index, indices, *checked, [&](Int offset, loops::IndexedRow row, Int place) {
      loops::scatter_row(as_cells(cells.data()) + place, row, as_cells(out) + offset);
    });
  });
}

Result<Shape> write_where(Output& output, const View& v, const Mask& mask, const View& other) {
  if (v.shape() != other.shape()) return refuse(Error::shape_mismatch);
  if (mask.size() != v.shape().numel()) return refuse(Error::value_count_mismatch);
  return output.write(axes_of(v).dims(), v.limits(), [&](F32* out, const Axes& axes) {
    const bool in_place = !is_dense(v);
    if (in_place) lay_out(v, out, axes.steps());
    const View no = is_dense(other) ? other : clone(other).view();
    loops::blend(mask, as_cells(in_place ? out : v.data()), as_cells(no.data()), as_cells(out));
  });
}

}  // namespace

Result<Tensor> gather(const View& v, Int axis, const Ints& dims, const Ints& indices) {
  return new_tensor(write_gather, v, axis, dims, indices);
}

Result<Shape> gather(const View& v, Int axis, const Ints& dims, const Ints& indices,
                     std::span<F32> out) {
  return in_buffer(out, write_gather, v, axis, dims, indices);
}

Result<Tensor> scatter(const View& v, Int axis, const Ints& indices, const View& source) {
  return new_tensor(write_scatter, v, axis, indices, source);
}

Result<Shape> scatter(const View& v, Int axis, const Ints& indices, const View& source,
                      std::span<F32> out) {
  return in_buffer(out, write_scatter, v, axis, indices, source);
}

Result<Tensor> where(const View& v, const Mask& mask, const View& other) {
  return new_tensor(write_where, v, mask, other);
}

Result<Shape> where(const View& v, const Mask& mask, const View& other, std::span<F32> out) {
  return in_buffer(out, write_where, v, mask, other);
}

Tensor pointwise(const View& v) {
  Tensor t = Access::allocate(v.shape(), F32{}, v.limits());
  lay_out(v, t.data(), t.strides());
  return t;
}

/// Our cells have nowhere else to go, so the way out and back in is a copy.
Tensor exchange(const View& v) { return pointwise(v); }

}  // namespace tensorlaws::impl
