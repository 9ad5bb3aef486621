#include <tensorlaws/impl/shape.hpp>

#include <algorithm>
#include <limits>

#include "axes.hpp"

namespace tensorlaws::impl {
namespace {

constexpr Int u32_max = std::numeric_limits<U32>::max();

Int tighter(std::optional<Int> limit, Int ours) { return std::min(limit.value_or(ours), ours); }

/// The product of `U32` extents, where -1 counts as 1. It stops at 2^32, unless a 0 follows.
std::uint64_t saturating_product(std::span<const Int> extents) {
  std::uint64_t product = 1;
  for (const Int extent : extents) {
    if (extent == -1) continue;
    product = std::min<std::uint64_t>(product * static_cast<U32>(extent), u32_max + 1);
  }
  return product;
}

}  // namespace

std::optional<Error> detail::check_extents(std::span<const Int> extents, const Limits& limits,
                                           Int spared) {
  std::optional<Error> error;
  for (const Int extent : extents) {
    if (extent < 0 && extent != spared) return Error::negative_extent;
    if (extent > tighter(limits.extent, u32_max)) error = Error::extent_too_large;
  }
  return error;
}

Result<Shape> Shape::make(std::span<const Int> dims, const Limits& limits) {
  if (const auto error = detail::check_extents(dims, limits)) return refuse(*error);
  if (std::ssize(dims) > tighter(limits.rank, max_rank)) return refuse(Error::rank_exceeded);
  const auto count = static_cast<Int>(saturating_product(dims));
  if (count > tighter(limits.elements, u32_max)) return refuse(Error::capacity_exceeded);
  Shape shape;
  for (const Int extent : dims) shape.extents_[shape.rank_++] = static_cast<U32>(extent);
  shape.numel_ = static_cast<U32>(count);
  return shape;
}

Result<Shape> detail::reshape_target(U32 count, std::span<const Int> dims, const Limits& limits) {
  if (const auto error = check_extents(dims, limits, -1)) return refuse(*error);
  const auto inferred = std::ranges::count(dims, -1);
  if (inferred > 1) return refuse(Error::repeated_inferred);
  Int missing = 0;
  if (inferred == 1) {
    const std::uint64_t others = saturating_product(dims);
    if (others == 0) {
      return refuse(count == 0 ? Error::ambiguous_inferred : Error::element_count_mismatch);
    }
    if (count % others != 0) return refuse(Error::element_count_mismatch);
    missing = static_cast<Int>(count / others);
  }
  if (dims.size() > max_rank) return refuse(Error::rank_exceeded);
  Axes target;
  for (const Int extent : dims) target.push(extent == -1 ? missing : extent, 0);
  auto shape = Shape::make(target.dims(), limits);
  if (shape && shape->numel() != count) return refuse(Error::element_count_mismatch);
  return shape;
}

std::optional<U32> logical_numel(const Ints& dims) {
  if (detail::check_extents(dims, wide_limits)) return std::nullopt;
  const std::uint64_t count = saturating_product(dims);
  if (count > u32_max) return std::nullopt;
  return static_cast<U32>(count);
}

Result<U32> flatten(const Shape& shape, const Ints& coordinate) {
  if (coordinate.size() != shape.rank()) return refuse(Error::coordinate_rank_mismatch);
  U32 index = 0;
  for (std::size_t k = 0; k < shape.rank(); ++k) {
    if (static_cast<std::uint64_t>(coordinate[k]) >= shape[k]) {
      return refuse(Error::coordinate_out_of_bounds);
    }
    index = index * shape[k] + static_cast<U32>(coordinate[k]);
  }
  return index;
}

Result<Ints> unflatten(const Shape& shape, Int index) {
  if (static_cast<std::uint64_t>(index) >= shape.numel()) {
    return refuse(Error::flat_index_out_of_bounds);
  }
  const detail::Axes axes = detail::dense_axes(shape);
  Ints coordinate;
  for (const Int stride : axes.steps()) {
    coordinate.push_back(index / stride);
    index %= stride;
  }
  return coordinate;
}

Result<Shape> broadcast_shapes(const Shape& a, const Shape& b, const Limits& limits) {
  const Shape& longer = a.rank() < b.rank() ? b : a;
  const Shape& shorter = a.rank() < b.rank() ? a : b;
  detail::Axes common = detail::dense_axes(longer);
  for (std::size_t k = 0; k < shorter.rank(); ++k) {
    Int& extent = common.extents[longer.rank() - shorter.rank() + k];
    if (shorter[k] == 1 || shorter[k] == extent) continue;
    if (extent != 1) return refuse(Error::incompatible_broadcast);
    extent = shorter[k];
  }
  return Shape::make(common.dims(), limits);
}

}  // namespace tensorlaws::impl
