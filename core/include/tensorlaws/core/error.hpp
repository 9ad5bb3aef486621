#pragma once

#include <iosfwd>
#include <string_view>

#include <tl/expected.hpp>

namespace tensorlaws {

/// Why a request was refused. The numbers are the spec's and never change; the gaps are reserved.
enum class Error {
  rank_exceeded = 1,
  capacity_exceeded = 2,
  coordinate_rank_mismatch = 3,
  coordinate_out_of_bounds = 4,
  flat_index_out_of_bounds = 5,
  incompatible_broadcast = 6,
  out_of_bounds = 8,
  value_count_mismatch = 10,
  axes_length_mismatch = 12,
  axis_out_of_bounds = 13,
  duplicate_axis = 14,
  element_count_mismatch = 15,
  repeated_inferred = 17,
  ambiguous_inferred = 18,
  zero_step = 19,
  out_of_range = 20,
  index_rank_mismatch = 21,
  index_shape_mismatch = 22,
  not_broadcastable = 100,
  negative_extent = 200,
  extent_too_large = 201,
  not_unit_axis = 202,
  shape_mismatch = 203,
  sizes_mismatch = 205,
  bad_subscript = 206,
  nothing_to_pad_from = 207,
  duplicate_index = 208,
};

/// The enumerator's name, or "unknown" for a number that is not a code.
std::string_view to_string(Error error);
std::ostream& operator<<(std::ostream& out, Error error);

/// A value, or the refusal that stands in its place.
template <class T>
using Result = tl::expected<T, Error>;

/// The refusal `error`, as any `Result`.
inline tl::unexpected<Error> refuse(Error error) { return tl::unexpected(error); }

}  // namespace tensorlaws
