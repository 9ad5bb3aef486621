#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include <tensorlaws/core/any_operation.hpp>

namespace tensorlaws::detail {

/// The cells of a step's inputs are numbered from 1, in row-major order, and on from one input to
/// the next.
using Numbers = std::vector<std::uint32_t>;

/// The number of the step's constant, which is +0.0 in a step that names none.
inline constexpr std::uint32_t the_constant = 0;

/// The number of the first cell of each input, and last the one after them all.
Ints first_numbers(std::span<const Ints> inputs);

/// Where each cell of a valid step's result comes from, as the reference's map says. There is none
/// for a step that keeps its cells in order, since that has no map.
std::optional<Numbers> sources_of(const Op& op, std::span<const Ints> inputs);

}  // namespace tensorlaws::detail
