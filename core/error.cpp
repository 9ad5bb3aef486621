#include <tensorlaws/core/error.hpp>

#include <ostream>

namespace tensorlaws {

std::string_view to_string(Error error) {
  switch (error) {
    case Error::rank_exceeded:
      return "rank_exceeded";
    case Error::capacity_exceeded:
      return "capacity_exceeded";
    case Error::coordinate_rank_mismatch:
      return "coordinate_rank_mismatch";
    case Error::coordinate_out_of_bounds:
      return "coordinate_out_of_bounds";
    case Error::flat_index_out_of_bounds:
      return "flat_index_out_of_bounds";
    case Error::incompatible_broadcast:
      return "incompatible_broadcast";
    case Error::out_of_bounds:
      return "out_of_bounds";
    case Error::value_count_mismatch:
      return "value_count_mismatch";
    case Error::axes_length_mismatch:
      return "axes_length_mismatch";
    case Error::axis_out_of_bounds:
      return "axis_out_of_bounds";
    case Error::duplicate_axis:
      return "duplicate_axis";
    case Error::element_count_mismatch:
      return "element_count_mismatch";
    case Error::repeated_inferred:
      return "repeated_inferred";
    case Error::ambiguous_inferred:
      return "ambiguous_inferred";
    case Error::zero_step:
      return "zero_step";
    case Error::out_of_range:
      return "out_of_range";
    case Error::not_broadcastable:
      return "not_broadcastable";
    case Error::negative_extent:
      return "negative_extent";
    case Error::extent_too_large:
      return "extent_too_large";
    case Error::not_unit_axis:
      return "not_unit_axis";
    case Error::shape_mismatch:
      return "shape_mismatch";
    case Error::index_rank_mismatch:
      return "index_rank_mismatch";
    case Error::index_shape_mismatch:
      return "index_shape_mismatch";
    case Error::sizes_mismatch:
      return "sizes_mismatch";
    case Error::bad_subscript:
      return "bad_subscript";
    case Error::nothing_to_pad_from:
      return "nothing_to_pad_from";
    case Error::duplicate_index:
      return "duplicate_index";
  }
  return "unknown";
}

std::ostream& operator<<(std::ostream& out, Error error) {
  return out << to_string(error) << " (" << static_cast<int>(error) << ')';
}

}  // namespace tensorlaws
