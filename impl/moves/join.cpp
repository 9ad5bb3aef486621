// The operations that cut an axis into pieces, or put pieces end to end.
#include <algorithm>

#include "loops/indexed.hpp"
#include "moves/output.hpp"

namespace tensorlaws::impl {
namespace {

using namespace detail;

/// Joins a few dense inputs that each give the result a cell or two in turn, if these are such.
bool woven(const std::vector<View>& views, const Axes& axes, std::size_t k, F32* out) {
  const auto is_strand = [&](const View& v) {
    return v.shape() == views[0].shape() && is_dense(v);
  };
  const Int width = axes.extents[k] * axes.strides[k] / std::ssize(views);
  if (views.size() < 2 || views.size() > loops::most_strands || width > loops::widest_strand ||
      !std::ranges::all_of(views, is_strand))
    return false;
  std::array<const loops::Cell*, loops::most_strands> strands{};
  std::ranges::transform(views, strands.begin(), [](const View& v) { return as_cells(v.data()); });
  loops::weave(std::span(strands).first(views.size()), views[0].shape().numel() / width, width,
               as_cells(out));
  return true;
}

Result<Shape> write_concat(Output& output, const std::vector<View>& views, Int axis) {
  if (views.empty()) return refuse(Error::shape_mismatch);
  const View& first = views.front();
  const auto k = axis_among(axis, first.shape().rank());
  if (!k) return refuse(k.error());
  Axes joined = axes_of(first);
  joined.extents[*k] = 0;
  for (const View& v : views) {
    if (!equal_off_axis(first.shape(), v.shape(), *k)) return refuse(Error::shape_mismatch);
    joined.extents[*k] = capped_sum(std::array<Int, 2>{joined.extents[*k], v.shape()[*k]});
  }
  return output.write(joined.dims(), first.limits(), [&](F32* out, const Axes& axes) {
    if (woven(views, axes, *k, out)) return;
    for (const View& v : views) {
      lay_out(v, out, axes.steps());
      out += v.shape()[*k] * axes.strides[*k];
    }
  });
}

Result<Shape> write_stack(Output& output, const std::vector<View>& views, Int axis) {
  if (views.empty()) return refuse(Error::shape_mismatch);
  const Shape& shape = views.front().shape();
  const auto added = axis_among(axis, shape.rank() + 1);
  if (!added) return refuse(added.error());
  if (std::ranges::count(views, shape, &View::shape) != std::ssize(views))
    return refuse(Error::shape_mismatch);
  Axes stacked;
  for (std::size_t k = 0; k <= shape.rank(); ++k) {
    if (k == *added) stacked.push(std::ssize(views), 0);
    if (k < shape.rank()) stacked.push(shape[k], 0);
  }
  return output.write(stacked.dims(), views.front().limits(), [&](F32* out, const Axes& axes) {
    if (woven(views, axes, *added, out)) return;
    Axes layer;
    for (std::size_t k = 0; k < axes.rank; ++k) {
      if (k != *added) layer.push(axes.extents[k], axes.strides[k]);
    }
    for (const View& v : views) {
      lay_out(v, out, layer.steps());
      out += axes.strides[*added];
    }
  });
}

Result<Shape> write_roll(Output& output, const View& v, Int axis, Int shift) {
  const auto k = axis_among(axis, v.shape().rank());
  if (!k) return refuse(k.error());
  return output.write(axes_of(v).dims(), v.limits(), [&](F32* out, Axes axes) {
    const Int extent = axes.extents[*k];
    const auto move = [&](Int from, Int to, Int length) {
      if (length == 0) return;
      axes.extents[*k] = length;
      strided_copy(v.data() + from * v.strides()[*k], v.strides(), out + to * axes.strides[*k],
                   axes.steps(), axes.dims());
    };
    const Int wrapped = from_front(shift % extent, extent).value();
    move(0, wrapped, extent - wrapped);
    move(extent - wrapped, 0, wrapped);
  });
}

}  // namespace

Result<std::vector<View>> split(const View& v, Int axis, const Ints& sizes) {
  if (const auto error = check_extents(sizes, v.limits())) return refuse(*error);
  const auto k = axis_among(axis, v.shape().rank());
  if (!k) return refuse(k.error());
  if (sizes.empty() || capped_sum(sizes) != v.shape()[*k]) return refuse(Error::sizes_mismatch);
  std::vector<View> pieces;
  pieces.reserve(sizes.size());
  for (Int start = 0; const Int size : sizes) {
    pieces.push_back(narrow(v, axis, start, size).value());
    start += size;
  }
  return pieces;
}

Result<std::vector<Tensor>> split(const Tensor& t, Int axis, const Ints& sizes) {
  return split(t.view(), axis, sizes).map([](const std::vector<View>& views) {
    std::vector<Tensor> pieces;
    pieces.reserve(views.size());
    for (const View& v : views) pieces.push_back(clone(v));
    return pieces;
  });
}

Result<Tensor> concat(const std::vector<View>& views, Int axis) {
  return new_tensor(write_concat, views, axis);
}

Result<Shape> concat(const std::vector<View>& views, Int axis, std::span<F32> out) {
  return in_buffer(out, write_concat, views, axis);
}

Result<Tensor> stack(const std::vector<View>& views, Int axis) {
  return new_tensor(write_stack, views, axis);
}

Result<Shape> stack(const std::vector<View>& views, Int axis, std::span<F32> out) {
  return in_buffer(out, write_stack, views, axis);
}

Result<Tensor> roll(const View& v, Int axis, Int shift) {
  return new_tensor(write_roll, v, axis, shift);
}

Result<Shape> roll(const View& v, Int axis, Int shift, std::span<F32> out) {
  return in_buffer(out, write_roll, v, axis, shift);
}

}  // namespace tensorlaws::impl
