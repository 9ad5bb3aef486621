// The operations that pick whole planes across one axis.

#include "moves/positions.hpp"

namespace tensorlaws::impl {
namespace {

using namespace detail;

Result<Shape> write_index_select(Output& output, const View& v, Int axis, const Ints& indices) {
  const auto k = axis_among(axis, v.shape().rank());
  if (!k) return refuse(k.error());
  const auto wrap = check_indices(indices, v.shape()[*k]);
  if (!wrap) return refuse(wrap.error());
  Axes in = axes_of(v);
  in.extents[*k] = std::ssize(indices);
  return output.write(in.dims(), v.limits(), [&](F32* out, const Axes& axes) {
    PlaneCopier planes(v.data(), in, out, axes, *k);
    for (Int to = 0; const Int entry : indices)
      planes.copy(entry < 0 ? entry + *wrap : entry, to++);
  });
}

/// A repeat by one count is a broadcast along a new axis that follows axis `k`.
void repeat_evenly(const View& v, std::size_t k, Int count, F32* out, const Axes& axes) {
  Axes from = axes_of(v);
  Axes to = axes;
  from.push(count, 0);
  to.push(count, axes.strides[k]);
  to.strides[k] *= count;
  strided_copy(v.data(), from.steps(), out, to.steps(), from.dims());
}

Result<Shape> write_repeat(Output& output, const View& v, Int axis, const Ints& counts) {
  if (const auto error = check_extents(counts, v.limits())) return refuse(*error);
  const auto k = axis_among(axis, v.shape().rank());
  if (!k) return refuse(k.error());
  const Int extent = v.shape()[*k];
  const bool single = counts.size() == 1;
  if (!single && std::ssize(counts) != extent) return refuse(Error::sizes_mismatch);

  Axes in = axes_of(v);
  in.extents[*k] = single ? capped_product(extent, counts[0]) : capped_sum(counts);
  return output.write(in.dims(), v.limits(), [&](F32* out, const Axes& axes) {
    if (single && in.rank < max_rank) return repeat_evenly(v, *k, counts[0], out, axes);
    PlaneCopier planes(v.data(), in, out, axes, *k);
    for (Int from = 0, to = 0; from < extent; ++from) {
      for (Int left = counts[single ? 0 : static_cast<std::size_t>(from)]; left > 0; --left)
        planes.copy(from, to++);
    }
  });
}

}  // namespace

Result<Tensor> index_select(const View& v, Int axis, const Ints& indices) {
  return new_tensor(write_index_select, v, axis, indices);
}

Result<Shape> index_select(const View& v, Int axis, const Ints& indices, std::span<F32> out) {
  return in_buffer(out, write_index_select, v, axis, indices);
}

Result<Tensor> repeat(const View& v, Int axis, const Ints& counts) {
  return new_tensor(write_repeat, v, axis, counts);
}

Result<Shape> repeat(const View& v, Int axis, const Ints& counts, std::span<F32> out) {
  return in_buffer(out, write_repeat, v, axis, counts);
}

}  // namespace tensorlaws::impl
