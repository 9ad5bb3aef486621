#pragma once

#include <optional>
#include <span>
#include <utility>

#include <tensorlaws/core/cells.hpp>
#include <tensorlaws/impl/view.hpp>

// Each function means what its namesake in the reference does. Reads are a view's, in view.hpp.
namespace tensorlaws::impl {

/// Dense row-major cells in a buffer of their own, aligned to 64 bytes. `clone` copies one.
class Tensor {
 public:
  Tensor(Tensor&&) = default;
  Tensor& operator=(Tensor&&) = default;

  /// A view that shares these cells, for the operations that move none. Like a `std::span`, it can
  /// write to them.
  View view() const { return view_; }
  /// So that a tensor goes wherever a view is read.
  operator const View&() const { return view_; }

  /// As a view's.
  const Shape& shape() const { return view_.shape(); }
  std::span<const Int> strides() const { return view_.strides(); }
  const F32* data() const { return view_.data(); }
  F32* data() { return view_.data(); }
  F32 padding() const { return view_.padding(); }
  const Limits& limits() const { return view_.limits(); }

 private:
  friend detail::Access;
  explicit Tensor(View dense) : view_(std::move(dense)) {}

  View view_;
};

Result<Tensor> filled(const Ints& dims, F32 fill, const Limits& limits = spec_limits);
Result<Tensor> from_values(const Ints& dims, const Cells& values,
                           const Limits& limits = spec_limits);

/// As `from_values`, straight from the bytes of the cells, with no list of them in between.
Result<Tensor> from_bytes(const Ints& dims, std::span<const std::byte> bytes,
                          const Limits& limits = spec_limits);

Result<void> write(Tensor& t, const Ints& coordinate, F32 value);
Result<void> write_flat(Tensor& t, Int index, F32 value);
Result<void> assign(Tensor& target, const View& source);

/// A dense copy of a tensor or of any view.
Tensor clone(const View& v);

/// Takes over the buffer of `t`, and moves no cell. A refusal leaves `t` as it was.
Result<Tensor> reshape(Tensor&& t, const Ints& dims);

/// These share nothing with `t`.
Result<Tensor> reshape(const Tensor& t, const Ints& dims);
Result<Tensor> squeeze(const Tensor& t, Int axis);
Result<Tensor> unsqueeze(const Tensor& t, Int axis);
Result<Tensor> permute(const Tensor& t, const Ints& axes);
Result<Tensor> transpose(const Tensor& t, Int a, Int b);
Result<Tensor> broadcast_to(const Tensor& t, const Ints& dims);
Result<Tensor> slice(const Tensor& t, Int axis, std::optional<Int> start, std::optional<Int> stop,
                     Int step);
Result<Tensor> narrow(const Tensor& t, Int axis, Int start, Int length);
Result<Tensor> select(const Tensor& t, Int axis, Int index);
Result<Tensor> flip(const Tensor& t, Int axis);

std::optional<F32> reshape_written(const Ints& input, U32 index, F32 value, const Ints& dims,
                                   U32 other, Result<Tensor> created);

}  // namespace tensorlaws::impl
