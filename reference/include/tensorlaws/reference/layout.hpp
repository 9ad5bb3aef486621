#pragma once

#include <optional>

#include <tensorlaws/reference/tensor.hpp>

// The operations that make a tensor from another. A negative position counts from the end.
namespace tensorlaws::reference {

/// An equal tensor.
Tensor clone(const Tensor& t);

/// The same cells in the same order. One extent may be -1, and is then inferred.
Result<Tensor> reshape(const Tensor& t, const Ints& dims);

/// Drops a unit axis.
Result<Tensor> squeeze(const Tensor& t, Int axis);

/// Adds a unit axis, which becomes `axis` of the result.
Result<Tensor> unsqueeze(const Tensor& t, Int axis);

/// Output axis `k` is input axis `axes[k]`.
Result<Tensor> permute(const Tensor& t, const Ints& axes);

/// Swaps two axes.
Result<Tensor> transpose(const Tensor& t, Int a, Int b);

/// Repeats `t` along its unit axes and along new leading ones.
Result<Tensor> broadcast_to(const Tensor& t, const Ints& dims);

/// Python's `start:stop:step` along `axis`.
Result<Tensor> slice(const Tensor& t, Int axis, std::optional<Int> start, std::optional<Int> stop,
                     Int step);

/// `length` cells from `start` along `axis`. Nothing is clamped.
Result<Tensor> narrow(const Tensor& t, Int axis, Int start, Int length);

/// One index along `axis`, which is dropped.
Result<Tensor> select(const Tensor& t, Int axis, Int index);

/// Reverses `axis`.
Result<Tensor> flip(const Tensor& t, Int axis);

}  // namespace tensorlaws::reference
