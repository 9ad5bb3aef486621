#include <tensorlaws/reference/shape.hpp>

#include <algorithm>
#include <stdexcept>

#include "positions.hpp"

namespace tensorlaws::reference {
namespace {

Ints with_leading_units(Ints dims, std::size_t rank) {
  dims.insert(dims.begin(), rank - dims.size(), 1);
  return dims;
}

}  // namespace

Nat logical_numel(const Ints& dims) {
  Nat count = 1;
  for (const Int extent : dims) {
    if (extent < 0) throw std::invalid_argument("logical_numel: an extent is negative");
    count *= extent;
  }
  return count;
}

Result<Ints> shape(const Ints& dims, const Limits& limits) {
  if (const auto error = bad_extent(dims, limits)) return refuse(*error);
  if (exceeds(dims.size(), limits.rank)) return refuse(Error::rank_exceeded);
  if (exceeds(logical_numel(dims), limits.elements)) return refuse(Error::capacity_exceeded);
  return dims;
}

Result<Nat> flatten(const Ints& dims, const Ints& coordinate) {
  if (const auto error = bad_extent(dims, no_limits)) return refuse(*error);
  if (coordinate.size() != dims.size()) return refuse(Error::coordinate_rank_mismatch);
  for (std::size_t k = 0; k < dims.size(); ++k) {
    if (coordinate[k] < 0 || coordinate[k] >= dims[k]) {
      return refuse(Error::coordinate_out_of_bounds);
    }
  }
  return offset(dims, coordinate);
}

Result<Ints> unflatten(const Ints& dims, Int index) {
  if (const auto error = bad_extent(dims, no_limits)) return refuse(*error);
  if (index < 0 || index >= logical_numel(dims)) return refuse(Error::flat_index_out_of_bounds);
  Ints coordinate(dims.size());
  Nat rest = index;
  for (std::size_t k = dims.size(); k-- > 0;) {
    coordinate[k] = Int(rest % dims[k]);
    rest /= dims[k];
  }
  return coordinate;
}

Result<Ints> broadcast_shapes(const Ints& a, const Ints& b, const Limits& limits) {
  if (auto checked = shape(a, limits); !checked) return checked;
  if (auto checked = shape(b, limits); !checked) return checked;
  const std::size_t rank = std::max(a.size(), b.size());
  const Ints left = with_leading_units(a, rank);
  const Ints right = with_leading_units(b, rank);
  Ints dims;
  for (std::size_t k = 0; k < rank; ++k) {
    if (left[k] != right[k] && left[k] != 1 && right[k] != 1) {
      return refuse(Error::incompatible_broadcast);
    }
    dims.push_back(left[k] == 1 ? right[k] : left[k]);
  }
  return shape(dims, limits);
}

}  // namespace tensorlaws::reference
