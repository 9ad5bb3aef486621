#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include <tensorlaws/core/any_operation.hpp>

// How a request follows its input when the shrinker changes that input's shape.
namespace tensorlaws::detail {

/// The shape that the indices or the mask of `op` fill, if they have an entry for each cell.
Ints listed_shape(const Op& op, const std::vector<Ints>& inputs);

/// Changes `op` as little as it can to be valid on `inputs`. It may fail to. `listed_was` is its
/// `listed_shape` from when it was valid.
void make_valid(Op& op, const std::vector<Ints>& inputs, const Ints& listed_was, std::size_t way);

/// The shape nearest to `other` that another input of `op` may have beside `first`.
Ints fitting_shape(const Op& op, const Ints& first, const Ints& other);

/// Keeps an invalid `op` as nearly valid on `input` as it was on `input_was`.
void keep_invalid(Op& op, const Ints& input_was, const Ints& input);

/// Rewrites `op` for an input of `rank` axes that lost `axis`. Gives the axis that its result
/// loses.
std::optional<Int> forget_axis(Op& op, Int axis, Int rank);

}  // namespace tensorlaws::detail
