#pragma once

#include <functional>
#include <optional>
#include <span>
#include <variant>
#include <vector>

#include <tensorlaws/core/program.hpp>
#include <tensorlaws/reference/maps.hpp>
#include <tensorlaws/reference/tensor.hpp>

// A program's steps, as calls to the reference. Inputs come in the order of `for_each_operand`.
namespace tensorlaws::detail {

/// The cells stay in their order, under this shape.
struct InOrder {
  Ints dims;
};

/// Each cell of the second input goes to the place in the first that `map` names.
struct Placement {
  Ints dims;
  reference::maps::Map map;
};

using AnyMap = std::variant<InOrder, reference::maps::Map, reference::maps::Mix, Placement>;

/// The one place that ties each request to its map. A step with none keeps its input's shape.
Result<AnyMap> map_of(const Op& op, std::span<const Ints> inputs, const Limits& limits);

/// The shape of the tensor that `op` makes from tensors of those shapes, with no cell computed.
/// An operation that makes none gives its first input's, or its refusal.
Result<Ints> dims_after(const Op& op, std::span<const Ints> inputs, const Limits& limits);

/// For an operation that takes no other input.
Result<Ints> dims_after(const Op& op, const Ints& input, const Limits& limits);

/// The tensor that `op` makes, or else its first input as `op` leaves it.
Result<reference::Tensor> tensor_after(const Op& op,
                                       std::span<const reference::Tensor* const> inputs,
                                       const Limits& limits);

/// The cell that `op` reads or overwrites. Only `observe` can give nothing.
Result<std::optional<F32>> cell_named(const Op& op, const reference::Tensor& input);

/// Follows the shapes of a program's tensors from step to step.
class ShapeWalker {
 public:
  explicit ShapeWalker(const Limits& limits) : limits_(limits) {}

  /// A tensor that `step` takes and that no step has made, if there is one.
  std::optional<Slot> missing_input(const Step& step) const;

  const Ints& dims(Slot slot) const { return shapes_.at(index_of(slot)).value(); }
  /// The shape of the first input. A source has none, and gets a scalar's.
  Ints first_input(const Step& step) const;
  std::vector<Ints> inputs(const Step& step) const;
  /// A destination of another shape is the last refusal.
  Result<Ints> result(const Step& step) const;

  /// Moves past `step`, which succeeded with a result of shape `dims`.
  void add(const Step& step, Ints dims);

 private:
  Limits limits_;
  std::vector<std::optional<Ints>> shapes_;
};

/// The axis of the input at which each item stands. Too many items run past the rank.
Ints axes_of(const Subscript& items, Int rank);
Ints axes_of(const PickItems& items, Int rank);

/// Calls `use(field, integer, count)` for each axis and position of `op`, with the count that it is
/// wrapped against in an input of shape `dims`. That is 0 along an axis which is not there.
void for_each_position(Op& op, const Ints& dims,
                       const std::function<void(const Field&, Int&, Int)>& use);

/// `logical_numel`, held to the largest `Int`. A negative extent counts as its magnitude.
Int cell_count(const Ints& dims);

/// As `cell_count`, with zero extents left out.
Int nonzero_product(const Ints& dims);

/// `flatten` and `unflatten` for a position that is known to be in range.
Int flat_index(const Ints& dims, const Ints& coordinate);
Ints coordinate_of(const Ints& dims, Int index);

}  // namespace tensorlaws::detail
