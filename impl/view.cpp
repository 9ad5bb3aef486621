#include <tensorlaws/impl/view.hpp>

#include <algorithm>
#include <utility>

#include "axes.hpp"

namespace tensorlaws::impl {
namespace {

using detail::Access;
using detail::Axes;
using detail::axes_of;
using detail::axis_among;

Axes without_axis(const View& v, std::size_t dropped) {
  Axes axes;
  for (std::size_t k = 0; k < v.shape().rank(); ++k) {
    if (k != dropped) axes.push(v.shape()[k], v.strides()[k]);
  }
  return axes;
}

/// `length` cells along axis `k`, from `first` and `step` apart.
Result<View> along(const View& v, std::size_t k, Int first, Int step, Int length) {
  Axes axes = axes_of(v);
  axes.extents[k] = length;
  // A step that is never taken may be large enough to overflow the stride.
  if (length > 1) axes.strides[k] *= step;
  return Access::view(v, axes, first * v.strides()[k], F32{});
}

/// Strides that walk the cells of `v` in order under `shape`, if there are any. Each new axis must
/// fit within a run of old axes that are evenly spaced in memory.
std::optional<Axes> restrided(const View& v, const Shape& shape) {
  Axes axes = detail::dense_axes(shape);
  if (shape.numel() == 0) return axes;
  std::size_t unused = v.shape().rank();
  Int run = 1;
  Int stride = 1;
  for (std::size_t k = shape.rank(); k-- > 0;) {
    while (run % shape[k] != 0) {
      const Int extent = v.shape()[--unused];
      if (run == 1) stride = v.strides()[unused];
      if (extent != 1 && v.strides()[unused] != run * stride) return std::nullopt;
      run *= extent;
    }
    axes.strides[k] = stride;
    stride *= shape[k];
    run /= shape[k];
  }
  return axes;
}

}  // namespace

View& View::operator=(View&& other) noexcept {
  if (this == &other) return *this;
  origin_ = std::move(other.origin_);
  shape_ = std::exchange(other.shape_, Shape::empty());
  strides_ = other.strides_;
  padding_ = other.padding_;
  limits_ = other.limits_;
  return *this;
}

Result<View> reshape(const View& v, const Ints& dims) {
  const auto shape = detail::reshape_target(v.shape().numel(), dims, v.limits());
  if (!shape) return refuse(shape.error());
  if (const auto axes = restrided(v, *shape)) return Access::view(v, *axes, 0, v.padding());
  return Access::relabel(clone(v), *shape).view();
}

Result<View> squeeze(const View& v, Int axis) {
  const auto k = axis_among(axis, v.shape().rank());
  if (!k) return refuse(k.error());
  if (v.shape()[*k] != 1) return refuse(Error::not_unit_axis);
  return Access::view(v, without_axis(v, *k), 0, v.padding());
}

Result<View> unsqueeze(const View& v, Int axis) {
  const auto added = axis_among(axis, v.shape().rank() + 1);
  if (!added) return refuse(added.error());
  Axes axes;
  for (std::size_t k = 0; k <= v.shape().rank(); ++k) {
    if (k == *added) axes.push(1, 0);
    if (k < v.shape().rank()) axes.push(v.shape()[k], v.strides()[k]);
  }
  return Access::view(v, axes, 0, v.padding());
}

Result<View> permute(const View& v, const Ints& axes) {
  const std::size_t rank = v.shape().rank();
  if (axes.size() != rank) return refuse(Error::axes_length_mismatch);
  Axes permuted;
  unsigned seen = 0;
  for (const Int axis : axes) {
    const auto k = axis_among(axis, rank);
    if (!k) return refuse(k.error());
    seen |= 1U << *k;
    permuted.push(v.shape()[*k], v.strides()[*k]);
  }
  if (seen != (1U << rank) - 1) return refuse(Error::duplicate_axis);
  return Access::view(v, permuted, 0, F32{});
}

Result<View> transpose(const View& v, Int a, Int b) {
  const std::size_t rank = std::max<std::size_t>(v.shape().rank(), 1);
  const auto first = axis_among(a, rank);
  const auto second = axis_among(b, rank);
  if (!first || !second) return refuse(Error::axis_out_of_bounds);
  Axes axes = axes_of(v);
  std::swap(axes.extents[*first], axes.extents[*second]);
  std::swap(axes.strides[*first], axes.strides[*second]);
  return Access::view(v, axes, 0, F32{});
}

Result<View> broadcast_to(const View& v, const Ints& dims) {
  const auto target = Shape::make(dims, v.limits());
  if (!target) return refuse(target.error());
  const auto common = broadcast_shapes(v.shape(), *target, v.limits());
  if (!common) return refuse(common.error());
  if (*common != *target) return refuse(Error::not_broadcastable);
  return Access::view(v, *detail::stretched(axes_of(v), dims), 0, F32{});
}

Result<View> slice(const View& v, Int axis, std::optional<Int> start, std::optional<Int> stop,
                   Int step) {
  const auto k = axis_among(axis, v.shape().rank());
  if (!k) return refuse(k.error());
  if (step == 0) return refuse(Error::zero_step);
  const auto [first, length] = detail::range_of(v.shape()[*k], start, stop, step);
  return along(v, *k, first, step, length);
}

Result<View> narrow(const View& v, Int axis, Int start, Int length) {
  if (const auto error = detail::check_extents({&length, 1}, v.limits())) return refuse(*error);
  const auto k = axis_among(axis, v.shape().rank());
  if (!k) return refuse(k.error());
  const Int extent = v.shape()[*k];
  if (start < 0) start += extent;
  if (start < 0 || length > extent - start) return refuse(Error::out_of_range);
  return along(v, *k, start, 1, length);
}

Result<View> select(const View& v, Int axis, Int index) {
  const auto k = axis_among(axis, v.shape().rank());
  if (!k) return refuse(k.error());
  const auto position = detail::from_front(index, v.shape()[*k]);
  if (!position) return refuse(Error::out_of_range);
  return Access::view(v, without_axis(v, *k), *position * v.strides()[*k], F32{});
}

Result<View> flip(const View& v, Int axis) { return slice(v, axis, {}, {}, -1); }

}  // namespace tensorlaws::impl
