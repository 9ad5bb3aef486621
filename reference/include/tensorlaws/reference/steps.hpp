#pragma once

#include <tensorlaws/core/operations.hpp>
#include <tensorlaws/reference/tensor.hpp>

// A program's steps, as calls to the reference.
namespace tensorlaws::detail {

/// The shape of the tensor that `op` makes from one of shape `input`, with no cell computed.
/// An operation that makes none gives `input`, or its refusal. Only `assign` uses `from`.
Result<Ints> dims_after(const Op& op, const Ints& input, const Ints& from, const Limits& limits);

/// The result of a layout operation. Any other operation throws `std::invalid_argument`.
Result<reference::Tensor> apply_layout(const Op& op, const reference::Tensor& input);

/// `logical_numel`, held to the largest `Int`. A negative extent counts as its magnitude.
Int cell_count(const Ints& dims);

/// As `cell_count`, with zero extents left out.
Int nonzero_product(const Ints& dims);

/// `flatten` and `unflatten` for a position that is known to be in range.
Int flat_index(const Ints& dims, const Ints& coordinate);
Ints coordinate_of(const Ints& dims, Int index);

}  // namespace tensorlaws::detail
