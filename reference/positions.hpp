#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include <tensorlaws/reference/shape.hpp>
#include <utility>

// The rules for arguments that the operations share.
namespace tensorlaws::reference {

/// `position` wrapped against `count`, or nothing unless `-count <= position < count`.
inline std::optional<Int> wrap(Int position, const Nat& count) {
  if (position < -count || position >= count) return std::nullopt;
  return Int(position < 0 ? position + count : Nat(position));
}

inline Result<std::size_t> wrap_axis(Int axis, std::size_t rank) {
  const auto wrapped = wrap(axis, rank);
  if (!wrapped) return refuse(Error::axis_out_of_bounds);
  return static_cast<std::size_t>(*wrapped);
}

inline Result<Ints> wrap_coordinate(const Ints& dims, Ints coordinate) {
  if (coordinate.size() != dims.size()) return refuse(Error::coordinate_rank_mismatch);
  for (std::size_t k = 0; k < dims.size(); ++k) {
    const auto wrapped = wrap(coordinate[k], dims[k]);
    if (!wrapped) return refuse(Error::coordinate_out_of_bounds);
    coordinate[k] = *wrapped;
  }
  return coordinate;
}

inline Result<Int> wrap_flat(const Ints& dims, Int index) {
  const auto wrapped = wrap(index, logical_numel(dims));
  if (!wrapped) return refuse(Error::out_of_bounds);
  return *wrapped;
}

inline bool exceeds(const Nat& number, std::optional<Int> limit) {
  return limit && number > *limit;
}

/// The refusal that comes before all others: an extent or length that is not one.
inline std::optional<Error> bad_extent(const Ints& extents, const Limits& limits) {
  for (const Int extent : extents) {
    if (extent < 0) return Error::negative_extent;
  }
  for (const Int extent : extents) {
    if (exceeds(extent, limits.extent)) return Error::extent_too_large;
  }
  return std::nullopt;
}

inline Ints replaced(Ints list, std::size_t k, const Nat& value) {
  list[k] = Int(value);
  return list;
}

inline Ints inserted(Ints list, std::size_t k, Int value) {
  list.insert(list.begin() + std::ptrdiff_t(k), value);
  return list;
}

inline Ints erased(Ints list, std::size_t k) {
  list.erase(list.begin() + std::ptrdiff_t(k));
  return list;
}

/// Calls `use(coordinate)` for each coordinate of `dims`, in row-major order.
void for_each_coordinate(const Ints& dims, auto&& use) {
  if (logical_numel(dims) == 0) return;
  for (Ints at(dims.size(), 0);;) {
    use(std::as_const(at));
    std::size_t k = dims.size();
    for (; k > 0 && ++at[k - 1] == dims[k - 1]; --k) at[k - 1] = 0;
    if (k == 0) return;
  }
}

/// The row-major offset of a coordinate that lies within `dims`.
inline Nat offset(const Ints& dims, const Ints& coordinate) {
  Nat index = 0;
  for (std::size_t k = 0; k < dims.size(); ++k) {
    index *= static_cast<std::uint64_t>(dims[k]);
    index += static_cast<std::uint64_t>(coordinate[k]);
  }
  return index;
}

}  // namespace tensorlaws::reference
