#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include <tensorlaws/core/limits.hpp>
#include <tensorlaws/core/profile.hpp>
#include <vector>

// What an operation says of itself, and of each of its arguments.
namespace tensorlaws::detail {

/// The place of a named tensor in a program.
enum class Slot : std::uint32_t {};

constexpr std::size_t index_of(Slot slot) { return static_cast<std::size_t>(slot); }

using Slots = std::vector<Slot>;

/// Which of the results of a call a step keeps.
enum class Piece : std::uint32_t {};

using AxisPair = std::array<Int, 2>;

enum class Role {
  source,  ///< makes a tensor from nothing
  layout,  ///< makes a tensor from others
  look,    ///< changes nothing
  change,  ///< writes cells
};

/// How the cells of a view lie in those of its input.
enum class Arrangement { in_order, strided, repeated };

/// Whether the result of a layout operation can be a view of its first input.
struct Sharing {
  /// Where a profile declares it. Null for a result that is a copy under every profile.
  Alias Aliasing::* entry = nullptr;
  Arrangement arrangement = Arrangement::in_order;
};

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
  other_input,  ///< a tensor besides the step's first, or a list of them
  indices,      ///< many of `position`
  counts,       ///< many of `count`, along the axis that an earlier field names
  axis_counts,  ///< a `count` for each axis
  shift,        ///< a distance either way, which is never refused
  mask,
  items,  ///< a subscript or a pick, whose integers have the roles above
  mode,
  piece,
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
    case FieldRole::counts:
    case FieldRole::axis_counts:
      return Quantity::count;
    case FieldRole::axis:
    case FieldRole::new_axis:
    case FieldRole::axis_order:
      return Quantity::axis;
    case FieldRole::coordinate:
    case FieldRole::flat_index:
    case FieldRole::position:
    case FieldRole::bound:
    case FieldRole::indices:
    case FieldRole::items:
      return Quantity::position;
    case FieldRole::step:
      return Quantity::step;
    case FieldRole::raw_index:
    case FieldRole::value:
    case FieldRole::cells:
    case FieldRole::other_input:
    case FieldRole::shift:
    case FieldRole::mask:
    case FieldRole::mode:
    case FieldRole::piece:
      break;
  }
  return Quantity::none;
}

/// Whether `field` may be as long as a tensor.
constexpr bool is_long(const Field& field) {
  return field.role == FieldRole::indices || field.role == FieldRole::counts ||
         field.role == FieldRole::mask;
}

/// Whether a negative integer of `field` counts from the end.
constexpr bool is_wrapped(const Field& field) {
  return quantity_of(field) == Quantity::axis || quantity_of(field) == Quantity::position;
}

}  // namespace tensorlaws::detail
