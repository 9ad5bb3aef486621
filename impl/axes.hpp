#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <span>

#include <tensorlaws/impl/tensor.hpp>

// What the operations share: a view's axes in editable form, and the way back to a view.
namespace tensorlaws::impl::detail {

/// Extents and strides, with room for the one axis too many that `unsqueeze` must refuse.
struct Axes {
  std::array<Int, max_rank + 1> extents = {};
  std::array<Int, max_rank + 1> strides = {};
  std::size_t rank = 0;

  void push(Int extent, Int stride) {
    extents[rank] = extent;
    strides[rank++] = stride;
  }
  std::span<const Int> dims() const { return {extents.data(), rank}; }
  std::span<const Int> steps() const { return {strides.data(), rank}; }
  /// The product of the extents, which must be those of a shape that has a cell, or some of them.
  Int cells() const {
    Int product = 1;
    for (const Int extent : dims()) product *= extent;
    return product;
  }
};

Axes axes_of(const View& v);

/// Row-major strides. Those of an empty shape are 0, since its other extents may overflow.
Axes dense_axes(const Shape& shape);

/// `axes` broadcast to `dims`, if they can be.
std::optional<Axes> stretched(const Axes& axes, std::span<const Int> dims);

/// `position` counted from the front, if it is one of `count`.
inline std::optional<Int> from_front(Int position, Int count) {
  if (position < 0) position += count;
  if (position < 0 || position >= count) return std::nullopt;
  return position;
}

inline Result<std::size_t> axis_among(Int axis, std::size_t rank) {
  const auto k = from_front(axis, static_cast<Int>(rank));
  if (!k) return refuse(Error::axis_out_of_bounds);
  return static_cast<std::size_t>(*k);
}

/// The positions that a slice keeps. `step` is not 0.
struct Range {
  Int first;
  Int length;
};
Range range_of(Int extent, std::optional<Int> start, std::optional<Int> stop, Int step);

/// Whether the cells of `v` lie in row-major order with no gap.
bool is_dense(const View& v);

/// The refusal for extents that are not `U32`s within `limits`, if any. `spared` is let through.
std::optional<Error> check_extents(std::span<const Int> extents, const Limits& limits,
                                   Int spared = 0);

/// The shape that `dims` names for `count` cells, with any -1 inferred.
Result<Shape> reshape_target(U32 count, std::span<const Int> dims, const Limits& limits);

/// The only code that builds a view or a tensor from its parts.
struct Access {
  /// The cells of `parent` seen through `axes`, from `shift` cells past its origin.
  static Result<View> view(const View& parent, const Axes& axes, Int shift, F32 padding);

  /// A tensor whose cells are still to be written.
  static Tensor allocate(const Shape& shape, F32 padding, const Limits& limits);

  /// The buffer of `t` under another shape of the same count.
  static Tensor relabel(Tensor t, const Shape& shape);

  /// The view that `t` is, to write cells through. It must stay as it is.
  static View& cells_of(Tensor& t) { return t.view_; }

  static bool same_buffer(const View& a, const View& b);
};

}  // namespace tensorlaws::impl::detail
