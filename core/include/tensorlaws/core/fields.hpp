#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include <tensorlaws/core/limits.hpp>

// What an operation says of each of its arguments.
namespace tensorlaws::detail {

/// The place of a named tensor in a program.
enum class Slot : std::uint32_t {};

constexpr std::size_t index_of(Slot slot) { return static_cast<std::size_t>(slot); }

using AxisPair = std::array<Int, 2>;

enum class FieldRole {
  extents,      ///< a shape
  target,       ///< a shape, where one extent may be -1
  count,        ///< how many cells along an axis
  axis,         ///< an axis of the input
  new_axis,     ///< an axis of a result that has one more
  axis_order,   ///< each axis of the input, once
  coordinate,   ///< a position along each axis
  flat_index,   ///< a position among all the cells
  raw_index,    ///< any `U32`, which is never wrapped
  position,     ///< along the axis that an earlier field names
  bound,        ///< as `position`, but clamped and never refused
  step,         ///< the distance from one position to the next
  value,        ///< one cell
  cells,        ///< a cell for each coordinate
  other_input,  ///< a tensor besides the step's first
};

struct Field {
  /// As in a case file.
  std::string_view name;
  FieldRole role;
  /// A case file may leave it out.
  bool optional = false;
};

/// What the integers of a field measure, for code that treats several roles alike.
enum class Quantity { extent, count, axis, position, step, none };

constexpr Quantity quantity_of(const Field& field) {
  switch (field.role) {
    case FieldRole::extents:
    case FieldRole::target:
      return Quantity::extent;
    case FieldRole::count:
      return Quantity::count;
    case FieldRole::axis:
    case FieldRole::new_axis:
    case FieldRole::axis_order:
      return Quantity::axis;
    case FieldRole::coordinate:
    case FieldRole::flat_index:
    case FieldRole::position:
    case FieldRole::bound:
      return Quantity::position;
    case FieldRole::step:
      return Quantity::step;
    case FieldRole::raw_index:
    case FieldRole::value:
    case FieldRole::cells:
    case FieldRole::other_input:
      break;
  }
  return Quantity::none;
}

/// Whether a negative integer of `field` counts from the end.
constexpr bool is_wrapped(const Field& field) {
  return quantity_of(field) == Quantity::axis || quantity_of(field) == Quantity::position;
}

}  // namespace tensorlaws::detail
