#pragma once

#include <string>

#include <tensorlaws/core/dtype.hpp>
#include <tensorlaws/core/limits.hpp>

// Words for how two lists of elements of one shape differ.

namespace tensorlaws::detail {

/// "[2, 3]"
std::string bracketed(const Ints& integers);

/// The decimal and the bits: "1.5 (0x3fc00000)".
std::string element_text(Dtype dtype, Bits element);

/// The first differing coordinate with both values, and how many cells differ. With `samples`, the
/// elements are those at these row-major indices.
std::string first_difference(Dtype dtype, const Ints& dims, const Elements& expected_bytes,
                             const Elements& seen_bytes, const Ints& samples = {});

/// Both as grids, with the wrong cells marked. Empty for a tensor too large to take in.
std::string grids(Dtype dtype, const Ints& dims, const Elements& expected_bytes,
                  const Elements& seen_bytes);

}  // namespace tensorlaws::detail
