#pragma once

#include <algorithm>
#include <optional>
#include <span>

#include <tensorlaws/impl/copy.hpp>
#include <tensorlaws/impl/moves.hpp>

#include "axes.hpp"
#include "loops/axes.hpp"

namespace tensorlaws::impl::detail {

/// Where an operation puts its result: in a new tensor, or in the caller's buffer.
class Output {
 public:
  Output() = default;
  explicit Output(std::span<F32> buffer) : buffer_(buffer) {}

  /// The last check of every operation. If the result has any cell, this then calls
  /// `fill(first cell, axes)`.
  Result<Shape> write(std::span<const Int> dims, const Limits& limits, auto fill) {
    const auto shape = Shape::make(dims, limits);
    if (!shape) return shape;
    if (buffer_ && buffer_->size() != shape->numel()) return refuse(Error::value_count_mismatch);
    if (!buffer_) tensor_ = Access::allocate(*shape, F32{}, limits);
    if (shape->numel() > 0) fill(buffer_ ? buffer_->data() : tensor_->data(), dense_axes(*shape));
    return shape;
  }

  Tensor tensor() && { return std::move(tensor_).value(); }

 private:
  std::optional<std::span<F32>> buffer_;
  std::optional<Tensor> tensor_;
};

/// The new tensor that `operation` writes.
Result<Tensor> new_tensor(auto operation, const auto&... arguments) {
  Output output;
  return operation(output, arguments...).map([&](const Shape&) {
    return std::move(output).tensor();
  });
}

Result<Shape> in_buffer(std::span<F32> buffer, auto operation, const auto&... arguments) {
  Output output(buffer);
  return operation(output, arguments...);
}

/// Copies `v` to the cells that `strides` lay out from `out`.
inline void lay_out(const View& v, F32* out, std::span<const Int> strides) {
  strided_copy(v.data(), v.strides(), out, strides, axes_of(v).dims());
}

/// `a * b` for two `U32`s, or some number that is too large for an extent.
inline Int capped_product(Int a, Int b) {
  return static_cast<Int>(std::min(static_cast<std::uint64_t>(a) * static_cast<std::uint64_t>(b),
                                   std::uint64_t{1} << 32));
}

/// As `capped_product`, for the sum of any number of `U32`s.
inline Int capped_sum(std::span<const Int> sizes) {
  Int sum = 0;
  for (const Int size : sizes) sum = std::min(sum + size, Int{1} << 32);
  return sum;
}

inline bool equal_off_axis(const Shape& a, const Shape& b, std::size_t axis) {
  for (std::size_t k = 0; k < a.rank(); ++k) {
    if (k != axis && a[k] != b[k]) return false;
  }
  return a.rank() == b.rank();
}

inline const loops::Cell* as_cells(const F32* cells) {
  return reinterpret_cast<const loops::Cell*>(cells);
}
inline loops::Cell* as_cells(F32* cells) { return reinterpret_cast<loops::Cell*>(cells); }

}  // namespace tensorlaws::impl::detail
