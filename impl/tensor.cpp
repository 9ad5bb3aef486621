#include <tensorlaws/impl/tensor.hpp>

#include <algorithm>
#include <cstring>
#include <utility>

#include "axes.hpp"

namespace tensorlaws::impl {
namespace {

using detail::Access;

/// The system zeroes a new buffer as it is first touched, which leaves it in the cache. One long
/// `memcpy` would write past the cache, and be slower for it.
void copy_to_new(std::span<const std::byte> bytes, F32* out) {
  constexpr std::size_t piece = 1 << 20;
  for (std::size_t done = 0; done < bytes.size(); done += piece)
    std::memcpy(reinterpret_cast<std::byte*>(out) + done, &bytes[done],
                std::min(piece, bytes.size() - done));
}

Result<Tensor> dense(const Result<View>& v) { return v.map(clone); }

}  // namespace

Result<Tensor> filled(const Ints& dims, F32 fill, const Limits& limits) {
  return Shape::make(dims, limits).map([&](const Shape& shape) {
    Tensor t = Access::allocate(shape, fill, limits);
    std::fill_n(t.data(), shape.numel(), fill);
    return t;
  });
}

Result<Tensor> from_values(const Ints& dims, const Cells& values, const Limits& limits) {
  return from_bytes(dims, std::as_bytes(std::span(values.list)), limits);
}

Result<Tensor> from_bytes(const Ints& dims, std::span<const std::byte> bytes,
                          const Limits& limits) {
  const auto shape = Shape::make(dims, limits);
  if (!shape) return refuse(shape.error());
  if (bytes.size() != shape->numel() * sizeof(F32)) return refuse(Error::value_count_mismatch);
  Tensor t = Access::allocate(*shape, F32{}, limits);
  copy_to_new(bytes, t.data());
  return t;
}

Result<void> write(Tensor& t, const Ints& coordinate, F32 value) {
  return write(Access::cells_of(t), coordinate, value);
}

Result<void> write_flat(Tensor& t, Int index, F32 value) {
  return write_flat(Access::cells_of(t), index, value);
}

Result<void> assign(Tensor& target, const View& source) {
  return assign(Access::cells_of(target), source);
}

Tensor clone(const View& v) {
  Tensor t = Access::allocate(v.shape(), v.padding(), v.limits());
  if (detail::is_dense(v)) {
    copy_to_new(std::as_bytes(std::span(v.data(), v.shape().numel())), t.data());
  } else {
    std::ignore = copy_to(v, {t.data(), v.shape().numel()});  // The size is right.
  }
  return t;
}

Result<Tensor> reshape(Tensor&& t, const Ints& dims) {
  const auto shape = detail::reshape_target(t.shape().numel(), dims, t.limits());
  if (!shape) return refuse(shape.error());
  return Access::relabel(std::move(t), *shape);
}

Result<Tensor> reshape(const Tensor& t, const Ints& dims) { return dense(reshape(t.view(), dims)); }

Result<Tensor> squeeze(const Tensor& t, Int axis) { return dense(squeeze(t.view(), axis)); }

Result<Tensor> unsqueeze(const Tensor& t, Int axis) { return dense(unsqueeze(t.view(), axis)); }

Result<Tensor> permute(const Tensor& t, const Ints& axes) { return dense(permute(t.view(), axes)); }

Result<Tensor> transpose(const Tensor& t, Int a, Int b) { return dense(transpose(t.view(), a, b)); }

Result<Tensor> broadcast_to(const Tensor& t, const Ints& dims) {
  return dense(broadcast_to(t.view(), dims));
}

Result<Tensor> slice(const Tensor& t, Int axis, std::optional<Int> start, std::optional<Int> stop,
                     Int step) {
  return dense(slice(t.view(), axis, start, stop, step));
}

Result<Tensor> narrow(const Tensor& t, Int axis, Int start, Int length) {
  return dense(narrow(t.view(), axis, start, length));
}

Result<Tensor> select(const Tensor& t, Int axis, Int index) {
  return dense(select(t.view(), axis, index));
}

Result<Tensor> flip(const Tensor& t, Int axis) { return dense(flip(t.view(), axis)); }

std::optional<F32> reshape_written(const Ints& input, U32 index, F32 value, const Ints& dims,
                                   U32 other, Result<Tensor> created) {
  if (!created || created->shape() != Shape::make(input, created->limits())) return std::nullopt;
  // As in the spec, a write that is refused leaves the tensor as it was.
  std::ignore = write_flat(*created, index, value);
  const auto output = reshape(std::move(*created), dims);
  if (!output) return std::nullopt;
  return checked_observe(*output, other);
}

}  // namespace tensorlaws::impl
