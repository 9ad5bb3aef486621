#include "axes.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <memory>
#include <new>
#include <utility>

namespace tensorlaws::impl::detail {
namespace {

constexpr std::align_val_t cache_line{64};

}  // namespace

Axes axes_of(const View& v) {
  Axes axes;
  for (std::size_t k = 0; k < v.shape().rank(); ++k) axes.push(v.shape()[k], v.strides()[k]);
  return axes;
}

Axes dense_axes(const Shape& shape) {
  Axes axes{.rank = shape.rank()};
  Int stride = shape.numel() == 0 ? 0 : 1;
  for (std::size_t k = shape.rank(); k-- > 0;) {
    axes.extents[k] = shape[k];
    axes.strides[k] = stride;
    stride *= shape[k];
  }
  return axes;
}

std::optional<Axes> stretched(const Axes& axes, std::span<const Int> dims) {
  if (axes.rank > dims.size()) return std::nullopt;
  const std::size_t added = dims.size() - axes.rank;
  Axes result;
  for (std::size_t k = 0; k < dims.size(); ++k) {
    const bool repeats = k < added || axes.extents[k - added] == 1;
    if (!repeats && axes.extents[k - added] != dims[k]) return std::nullopt;
    result.push(dims[k], repeats ? 0 : axes.strides[k - added]);
  }
  return result;
}

Range range_of(Int extent, std::optional<Int> start, std::optional<Int> stop, Int step) {
  const Int low = step < 0 ? -1 : 0;
  const Int high = extent + low;
  const auto place = [&](Int bound) {
    return bound < 0 ? std::max(bound + extent, low) : std::min(bound, high);
  };
  const Int first = start ? place(*start) : (step < 0 ? high : low);
  const Int end = stop ? place(*stop) : (step < 0 ? low : high);

  // Dividing by the step itself spares negating it, which overflows for the least int64.
  const Int last = step < 0 ? end + 1 : end - 1;
  const bool empty = step < 0 ? last > first : last < first;
  return {first, empty ? 0 : (last - first) / step + 1};
}

bool is_dense(const View& v) {
  const Axes dense = dense_axes(v.shape());
  for (std::size_t k = 0; k < dense.rank; ++k) {
    if (v.shape()[k] != 1 && v.strides()[k] != dense.strides[k]) return false;
  }
  return true;
}

Result<View> Access::view(const View& parent, const Axes& axes, Int shift, F32 padding) {
  return Shape::make(axes.dims(), parent.limits_).map([&](const Shape& shape) {
    View v = parent;
    v.shape_ = shape;
    v.padding_ = padding;
    v.strides_ = {};
    // An empty view addresses nothing, and its shift may lie outside the buffer.
    if (shape.numel() == 0) return v;
    std::ranges::copy(axes.steps(), v.strides_.begin());
    v.origin_ = std::shared_ptr<F32>(parent.origin_, parent.origin_.get() + shift);
    return v;
  });
}

namespace {

/// A large buffer comes fresh from the system, and to fault it in costs more than to fill it.
void ask_for_large_pages(void* buffer, std::size_t bytes) {
  constexpr std::size_t large_page = 2 << 20;
  if (bytes >= 16 * large_page && std::align(large_page, large_page, buffer, bytes))
    madvise(buffer, bytes / large_page * large_page, MADV_HUGEPAGE);
}

}  // namespace

Tensor Access::allocate(const Shape& shape, F32 padding, const Limits& limits) {
  View v;
  v.origin_.reset(static_cast<F32*>(::operator new(shape.numel() * sizeof(F32), cache_line)),
                  [](F32* cells) { ::operator delete(cells, cache_line); });
  ask_for_large_pages(v.origin_.get(), shape.numel() * sizeof(F32));
  v.padding_ = padding;
  v.limits_ = limits;
  return relabel(Tensor(std::move(v)), shape);
}

Tensor Access::relabel(Tensor t, const Shape& shape) {
  const Axes axes = dense_axes(shape);
  t.view_.shape_ = shape;
  std::ranges::copy(axes.steps(), t.view_.strides_.begin());
  return t;
}

bool Access::same_buffer(const View& a, const View& b) {
  return !a.origin_.owner_before(b.origin_) && !b.origin_.owner_before(a.origin_);
}

}  // namespace tensorlaws::impl::detail
