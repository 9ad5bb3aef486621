#pragma once

#include <span>
#include <string>

#include <tensorlaws/core/f32.hpp>
#include <tensorlaws/core/limits.hpp>

// Words for how two lists of cells of one shape differ.
namespace tensorlaws::detail {

/// "[2, 3]"
std::string bracketed(const Ints& integers);

/// The first differing coordinate with both values, and how many cells differ.
std::string first_difference(const Ints& dims, std::span<const F32> expected,
                             std::span<const F32> seen);

/// Both as grids, with the wrong cells marked. Empty for a tensor too large to take in.
std::string grids(const Ints& dims, std::span<const F32> expected, std::span<const F32> seen);

}  // namespace tensorlaws::detail
