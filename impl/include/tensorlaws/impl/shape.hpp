#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>

#include <tensorlaws/core/error.hpp>
#include <tensorlaws/core/limits.hpp>

namespace tensorlaws::impl {

/// The type of an extent, a count and a flat index.
using U32 = std::uint32_t;

/// No `Limits` admit a higher one.
inline constexpr std::size_t max_rank = 8;

/// Extents that are known to be within limits, so that their product fits a `U32`.
class Shape {
 public:
  /// The shape of a scalar.
  Shape() = default;

  /// Checks `dims` against `limits`, and against the wide limits where those are tighter.
  static Result<Shape> make(std::span<const Int> dims, const Limits& limits = spec_limits);
  static Result<Shape> make(std::initializer_list<Int> dims, const Limits& limits = spec_limits) {
    return make(std::span(dims), limits);
  }

  std::size_t rank() const { return rank_; }
  /// The extent of `axis`, which is below the rank.
  U32 operator[](std::size_t axis) const { return extents_[axis]; }
  U32 numel() const { return numel_; }
  Ints dims() const { return {extents_.begin(), extents_.begin() + rank_}; }

  friend bool operator==(const Shape&, const Shape&) = default;

 private:
  friend class View;

  static Shape empty() {
    Shape shape;
    shape.rank_ = 1;
    shape.numel_ = 0;
    return shape;
  }

  std::array<U32, max_rank> extents_ = {};
  U32 rank_ = 0;
  U32 numel_ = 1;
};

/// The product of the extents, or nothing if it or an extent is not a `U32`.
std::optional<U32> logical_numel(const Ints& dims);

/// As in the reference.
Result<U32> flatten(const Shape& shape, const Ints& coordinate);
Result<Ints> unflatten(const Shape& shape, Int index);
Result<Shape> broadcast_shapes(const Shape& a, const Shape& b, const Limits& limits = spec_limits);

}  // namespace tensorlaws::impl
