#pragma once

#include <cstddef>
#include <optional>

#include <tensorlaws/core/operations.hpp>

// How a request follows its input when the shrinker changes that input's shape.
namespace tensorlaws::detail {

/// Changes `op` as little as it can to be valid on `input`. It may fail to.
void make_valid(Op& op, const Ints& input, std::size_t way);

/// Keeps an invalid `op` as nearly valid on `input` as it was on `input_was`.
void keep_invalid(Op& op, const Ints& input_was, const Ints& input);

/// Rewrites `op` for an input of `rank` axes that lost `axis`. Gives the axis that its result
/// loses.
std::optional<Int> forget_axis(Op& op, Int axis, Int rank);

}  // namespace tensorlaws::detail
