#pragma once

#include <span>
#include <vector>

#include <tensorlaws/core/arguments.hpp>
#include <tensorlaws/core/pick_items.hpp>
#include <tensorlaws/impl/tensor.hpp>

// Each function means what its namesake in the reference does, on tensors or on any views.
// A refusal writes nothing. It allocates nothing either, unless it is for a duplicate index in a
// put, or along an axis of more than 2^20 cells.
namespace tensorlaws::impl {

Result<Tensor> index_select(const View& v, Int axis, const Ints& indices);
Result<Tensor> gather(const View& v, Int axis, const Ints& dims, const Ints& indices);
Result<Tensor> scatter(const View& v, Int axis, const Ints& indices, const View& source);
Result<Tensor> replace(const View& v, const Subscript& items, const View& source);
Result<Tensor> concat(const std::vector<View>& views, Int axis);
Result<Tensor> stack(const std::vector<View>& views, Int axis);
Result<Tensor> pad(const View& v, const Ints& before, const Ints& after, PadMode mode,
                   F32 value = {});
Result<Tensor> tile(const View& v, const Ints& counts);
Result<Tensor> repeat(const View& v, Int axis, const Ints& counts);
Result<Tensor> roll(const View& v, Int axis, Int shift);
Result<Tensor> where(const View& v, const Mask& mask, const View& other);
Result<Tensor> pick(const View& v, const PickItems& items);
Result<Tensor> put_copy(const View& v, const PickItems& items, const View& source);
Result<Tensor> triangle(const View& v, bool upper, Int diagonal);
Tensor pointwise(const View& v);
Tensor exchange(const View& v);

/// In place. The two may overlap: all of `source` is read before any cell is written.
Result<void> put(View& target, const PickItems& items, const View& source);
Result<void> put(Tensor& target, const PickItems& items, const View& source);

/// These share the cells of a view, unless an item is a list or a mask. They copy a tensor's.
Result<View> subscript(const View& v, const Subscript& items);
Result<Tensor> subscript(const Tensor& t, const Subscript& items);
Result<std::vector<View>> split(const View& v, Int axis, const Ints& sizes);
Result<std::vector<Tensor>> split(const Tensor& t, Int axis, const Ints& sizes);

/// These write the result to `out` in row-major order, and give its shape. `out` holds no cell of
/// an input. One that is not exactly as long as the result is a `value_count_mismatch`.
Result<Shape> index_select(const View& v, Int axis, const Ints& indices, std::span<F32> out);
Result<Shape> gather(const View& v, Int axis, const Ints& dims, const Ints& indices,
                     std::span<F32> out);
Result<Shape> scatter(const View& v, Int axis, const Ints& indices, const View& source,
                      std::span<F32> out);
Result<Shape> subscript(const View& v, const Subscript& items, std::span<F32> out);
Result<Shape> replace(const View& v, const Subscript& items, const View& source,
                      std::span<F32> out);
Result<Shape> concat(const std::vector<View>& views, Int axis, std::span<F32> out);
Result<Shape> stack(const std::vector<View>& views, Int axis, std::span<F32> out);
Result<Shape> pad(const View& v, const Ints& before, const Ints& after, PadMode mode, F32 value,
                  std::span<F32> out);
Result<Shape> tile(const View& v, const Ints& counts, std::span<F32> out);
Result<Shape> repeat(const View& v, Int axis, const Ints& counts, std::span<F32> out);
Result<Shape> roll(const View& v, Int axis, Int shift, std::span<F32> out);
Result<Shape> where(const View& v, const Mask& mask, const View& other, std::span<F32> out);
Result<Shape> pick(const View& v, const PickItems& items, std::span<F32> out);
Result<Shape> put_copy(const View& v, const PickItems& items, const View& source,
                       std::span<F32> out);
Result<Shape> triangle(const View& v, bool upper, Int diagonal, std::span<F32> out);

}  // namespace tensorlaws::impl
