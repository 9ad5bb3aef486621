#pragma once

#include <boost/multiprecision/cpp_int.hpp>

#include <tensorlaws/core/error.hpp>
#include <tensorlaws/core/limits.hpp>

namespace tensorlaws::reference {

/// An unbounded number. Expression templates are off, because they dangle when a lambda returns
/// one.
using Nat = boost::multiprecision::number<boost::multiprecision::cpp_int_backend<>,
                                          boost::multiprecision::et_off>;

/// The product of the extents: 1 for rank 0. Throws `std::invalid_argument` on a negative extent.
Nat logical_numel(const Ints& dims);

/// `dims`, if it is a shape within `limits`.
Result<Ints> shape(const Ints& dims, const Limits& limits = spec_limits);

/// The row-major offset of `coordinate`. Negative components are refused, not wrapped.
Result<Nat> flatten(const Ints& dims, const Ints& coordinate);

/// The coordinate whose row-major offset is `index`.
Result<Ints> unflatten(const Ints& dims, Int index);

/// The shape that both broadcast to.
Result<Ints> broadcast_shapes(const Ints& a, const Ints& b, const Limits& limits = spec_limits);

}  // namespace tensorlaws::reference
