#include <bit>
#include <cstdint>

#include <tensorlaws/impl/copy.hpp>
#include <tensorlaws/impl/view.hpp>

#include "axes.hpp"

namespace tensorlaws::impl {
namespace {

Result<Int> locate(const View& v, const Ints& coordinate) {
  if (coordinate.size() != v.shape().rank()) return refuse(Error::coordinate_rank_mismatch);
  Int offset = 0;
  for (std::size_t k = 0; k < coordinate.size(); ++k) {
    const auto position = detail::from_front(coordinate[k], v.shape()[k]);
    if (!position) return refuse(Error::coordinate_out_of_bounds);
    offset += *position * v.strides()[k];
  }
  return offset;
}

Result<Int> locate_flat(const View& v, Int index) {
  const auto position = detail::from_front(index, v.shape().numel());
  if (!position) return refuse(Error::out_of_bounds);
  auto rest = static_cast<U32>(*position);
  Int offset = 0;
  for (std::size_t k = v.shape().rank(); k-- > 0;) {
    offset += rest % v.shape()[k] * v.strides()[k];
    rest /= v.shape()[k];
  }
  return offset;
}

}  // namespace

std::optional<F32> checked_observe(const View& v, U32 index) {
  const auto cell = read_flat(v, index);
  if (!cell) return std::nullopt;
  return *cell;
}

std::optional<F32> observe(const View& v, U32 index) {
  if (v.shape().numel() == 0) return std::nullopt;
  const auto mask = static_cast<U32>(std::bit_ceil(std::uint64_t{v.shape().numel()}) - 1);
  return checked_observe(v, index & mask).value_or(v.padding());
}

Result<F32> read(const View& v, const Ints& coordinate) {
  return locate(v, coordinate).map([&](Int offset) { return v.data()[offset]; });
}

Result<F32> read_flat(const View& v, Int index) {
  return locate_flat(v, index).map([&](Int offset) { return v.data()[offset]; });
}

Result<void> write(View& v, const Ints& coordinate, F32 value) {
  return locate(v, coordinate).map([&](Int offset) { v.data()[offset] = value; });
}

Result<void> write_flat(View& v, Int index, F32 value) {
  return locate_flat(v, index).map([&](Int offset) { v.data()[offset] = value; });
}

Result<void> assign(View& target, const View& source) {
  if (target.shape() != source.shape()) return refuse(Error::shape_mismatch);
  if (detail::Access::same_buffer(target, source)) return assign(target, clone(source));
  const detail::Axes axes = detail::axes_of(target);
  strided_copy(source.data(), source.strides(), target.data(), axes.steps(), axes.dims());
  return {};
}

Result<void> copy_to(const View& v, std::span<F32> out) {
  if (out.size() != v.shape().numel()) return refuse(Error::value_count_mismatch);
  const detail::Axes axes = detail::dense_axes(v.shape());
  strided_copy(v.data(), v.strides(), out.data(), axes.steps(), axes.dims());
  return {};
}

}  // namespace tensorlaws::impl
