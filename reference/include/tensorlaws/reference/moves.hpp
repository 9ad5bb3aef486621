#pragma once

#include <vector>

#include <tensorlaws/core/arguments.hpp>
#include <tensorlaws/core/pick_items.hpp>
#include <tensorlaws/reference/tensor.hpp>

// The operations that pick, place, join and repeat cells. A negative position or index counts from
// the end. A result has the limits of the first input, and its padding is +0.0.
namespace tensorlaws::reference {

/// Position `k` along `axis` is the input's `indices[k]`.
Result<Tensor> index_select(const Tensor& t, Int axis, const Ints& indices);

/// A tensor of shape `dims`, with an entry of `indices` for each cell, in row-major order. A cell
/// reads its own coordinate, with its entry in the place of `axis`.
Result<Tensor> gather(const Tensor& t, Int axis, const Ints& dims, const Ints& indices);

/// `t`, with each cell of `source` put where `gather` would read it.
Result<Tensor> scatter(const Tensor& t, Int axis, const Ints& indices, const Tensor& source);

/// `t[items]`. The axis of a list or a mask stays in its place.
Result<Tensor> subscript(const Tensor& t, const Subscript& items);

/// `t`, with each cell of `source` put where `subscript` would read it.
Result<Tensor> replace(const Tensor& t, const Subscript& items, const Tensor& source);

/// NumPy's `t[items]`, with any number of indices and masks.
Result<Tensor> pick(const Tensor& t, const PickItems& items);

/// `t` after NumPy's `t[items] = source`. As any write does, it keeps the padding.
[[nodiscard]] Result<Tensor> put(const Tensor& t, const PickItems& items, const Tensor& source);

/// As `put`, but the result is a new tensor.
Result<Tensor> put_copy(const Tensor& t, const PickItems& items, const Tensor& source);

/// Consecutive pieces, with those extents along `axis`.
Result<std::vector<Tensor>> split(const Tensor& t, Int axis, const Ints& sizes);

/// End to end along `axis`. No tensors at all are a `shape_mismatch`, as for `stack`.
Result<Tensor> concat(const std::vector<Tensor>& tensors, Int axis);

/// Tensors of one shape, along a new axis.
Result<Tensor> stack(const std::vector<Tensor>& tensors, Int axis);

/// Axis `k` gains `before[k]` and `after[k]` cells. Only `PadMode::constant` uses `value`.
Result<Tensor> pad(const Tensor& t, const Ints& before, const Ints& after, PadMode mode,
                   F32 value = {});

/// The whole of axis `k`, `counts[k]` times over.
Result<Tensor> tile(const Tensor& t, const Ints& counts);

/// Position `i` along `axis`, `counts[i]` times in a row. A single count serves every position.
Result<Tensor> repeat(const Tensor& t, Int axis, const Ints& counts);

/// Position `i` along `axis` reads `(i - shift) mod extent`.
Result<Tensor> roll(const Tensor& t, Int axis, Int shift);

/// Cell `i` is that of `t` where `mask[i]` is true, and otherwise that of `other`.
Result<Tensor> where(const Tensor& t, const Mask& mask, const Tensor& other);

/// In the last two axes, the cells on `diagonal` and above it, or below it. The others are +0.0.
/// Diagonal 0 is the main one, and 1 is the next above.
Result<Tensor> triangle(const Tensor& t, bool upper, Int diagonal);

/// A copy. It stands for a way out of a library and back in.
Tensor exchange(const Tensor& t);

/// A copy. It stands for an elementwise kernel that changes no value.
Tensor pointwise(const Tensor& t);

}  // namespace tensorlaws::reference
