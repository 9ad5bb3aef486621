// `pad`, and `tile`, which is a pad that wraps. The input is copied once. Then each axis, from the
// last, grows its borders out of the cells that are already in the result.
#include <algorithm>

#include "moves/output.hpp"

namespace tensorlaws::impl {
namespace {

using namespace detail;

using PerAxis = std::array<Int, max_rank + 1>;

class Padder {
 public:
  Padder(const View& v, const PerAxis& before, PadMode mode, F32 value, const Axes& result)
      : v_(v), before_(before), mode_(mode), value_(value), result_(result) {}

  void write(F32* out) const {
    if (v_.shape().numel() == 0)
      return strided_copy(&value_, still(result_.rank), out, result_.steps(), result_.dims());
    write_part(v_.data(), out, axes_of(v_), 0, 1);
  }

 private:
  /// A part of this many cells stays in the cache until its borders are written.
  static constexpr Int slab = 1 << 16;

  static std::span<const Int> still(std::size_t rank) {
    static constexpr PerAxis zeros{};
    return std::span(zeros).first(rank);
  }

  /// Writes `part` of the input, and its borders along axis `k` and later ones. `out` is where the
  /// earlier axes, which have `rows` positions together, put it.
  void write_part(const F32* in, F32* out, const Axes& part, std::size_t k, Int rows) const {
    if (k == part.rank) return strided_copy(in, part.steps(), out, result_.steps(), part.dims());
    const Int stride = result_.strides[k];
    F32* const inside = out + before_[k] * stride;
    const Int thickness = std::max<Int>(slab / (rows * stride), 1);
    // A large part would have left the cache before its first repetition.
    const bool repeats_layers = mode_ == PadMode::wrap && thickness < part.extents[k];
    Axes layer = part;
    for (Int first = 0; first < part.extents[k]; first += thickness) {
      layer.extents[k] = std::min(thickness, part.extents[k] - first);
      write_part(in + first * part.strides[k], inside + first * stride, layer, k + 1,
                 rows * layer.extents[k]);
      if (repeats_layers) repeat(inside, layer, k, first, part.extents[k]);
    }
    if (!repeats_layers && result_.extents[k] > part.extents[k]) widen(inside, part, k);
  }

  /// The cells of the result that have been written for `part`, when axis `k` is next.
  Axes box_of(const Axes& part, std::size_t k) const {
    Axes box = result_;
    std::copy_n(part.extents.begin(), k, box.extents.begin());
    return box;
  }

  /// Copies `layer`, which starts at position `first` of axis `k`, to each other period.
  void repeat(F32* inside, const Axes& layer, std::size_t k, Int first, Int period) const {
    Axes box = box_of(layer, k);
    const Int begin = -before_[k], end = begin + result_.extents[k];
    for (Int shift = (begin / period - 1) * period; first + shift < end; shift += period) {
      const Int to = std::max(first + shift, begin);
      box.extents[k] = std::min(first + shift + layer.extents[k], end) - to;
      if (shift == 0 || box.extents[k] <= 0) continue;
      strided_copy(inside + (to - shift) * box.strides[k], box.steps(),
                   inside + to * box.strides[k], box.steps(), box.dims());
    }
  }

  /// Fills both borders of axis `k`. Positions count from `inside`, the input's first.
  void widen(F32* inside, const Axes& part, std::size_t k) const {
    Axes box = box_of(part, k);
    const Int stride = box.strides[k];
    const auto copy = [&](Int to, Int length, Int from, Int step) {
      if (length == 0) return;
      box.extents[k] = length;
      Axes source = box;
      source.strides[k] *= step;
      const bool constant = mode_ == PadMode::constant;
      strided_copy(constant ? &value_ : inside + from * stride,
                   constant ? still(box.rank) : source.steps(), inside + to * stride, box.steps(),
                   box.dims());
    };

    const Int n = part.extents[k];
    const Int begin = -before_[k];
    const Int end = begin + result_.extents[k];
    if (mode_ == PadMode::constant && -begin == end - n && box.rank < max_rank) {
      // One row's end shares a cache line with the next one's start, so both go in one pass.
      box.extents[k] = -begin;
      box.push(2, (n - begin) * stride);
      return strided_copy(&value_, still(box.rank), inside + begin * stride, box.steps(),
                          box.dims());
    }
    if (mode_ == PadMode::constant || mode_ == PadMode::edge || n == 1) {
      copy(begin, -begin, 0, 0);
      return copy(n, end - n, n - 1, 0);
    }

    // Positions `low` to `high` are written. A mirror image on either side completes a period.
    Int low = 0, high = n;
    if (mode_ == PadMode::reflect) {
      low = std::max(begin, 1 - n);
      high = std::min(end, 2 * n - 1);
      copy(low, -low, -low, -1);
      copy(n, high - n, n - 2, -1);
    }
    const Int period = mode_ == PadMode::reflect ? 2 * n - 2 : n;
    while (low > begin || high < end) {
      const Int whole = (high - low) / period * period;
      const Int left = std::min(whole, low - begin), right = std::min(whole, end - high);
      copy(low - left, left, low - left + whole, 1);
      copy(high, right, high - whole, 1);
      low -= left;
      high += right;
    }
  }

  const View& v_;
  const PerAxis& before_;
  PadMode mode_;
  F32 value_;
  const Axes& result_;
};

Result<Shape> write_pad(Output& output, const View& v, const Ints& before, const Ints& after,
                        PadMode mode, F32 value) {
  const auto in_before = check_extents(before, v.limits()),
             in_after = check_extents(after, v.limits());
  if (in_after && in_before != Error::negative_extent) return refuse(*in_after);
  if (in_before) return refuse(*in_before);
  Axes padded = axes_of(v);
  if (before.size() != padded.rank || after.size() != padded.rank)
    return refuse(Error::axes_length_mismatch);
  PerAxis leads{};
  for (std::size_t k = 0; k < padded.rank; ++k) {
    const Int added = before[k] + after[k];
    if (mode != PadMode::constant && padded.extents[k] == 0 && added > 0)
      return refuse(Error::nothing_to_pad_from);
    padded.extents[k] += added;
    leads[k] = before[k];
  }
  return output.write(padded.dims(), v.limits(), [&](F32* out, const Axes& axes) {
    Padder(v, leads, mode, value, axes).write(out);
  });
}

Result<Shape> write_tile(Output& output, const View& v, const Ints& counts) {
  if (const auto error = check_extents(counts, v.limits())) return refuse(*error);
  Axes tiled = axes_of(v);
  if (counts.size() != tiled.rank) return refuse(Error::axes_length_mismatch);
  for (std::size_t k = 0; k < tiled.rank; ++k)
    tiled.extents[k] = capped_product(tiled.extents[k], counts[k]);
  return output.write(tiled.dims(), v.limits(), [&](F32* out, const Axes& axes) {
    Padder(v, {}, PadMode::wrap, {}, axes).write(out);
  });
}

}  // namespace

Result<Tensor> pad(const View& v, const Ints& before, const Ints& after, PadMode mode, F32 value) {
  return new_tensor(write_pad, v, before, after, mode, value);
}

Result<Shape> pad(const View& v, const Ints& before, const Ints& after, PadMode mode, F32 value,
                  std::span<F32> out) {
  return in_buffer(out, write_pad, v, before, after, mode, value);
}

Result<Tensor> tile(const View& v, const Ints& counts) { return new_tensor(write_tile, v, counts); }

Result<Shape> tile(const View& v, const Ints& counts, std::span<F32> out) {
  return in_buffer(out, write_tile, v, counts);
}

}  // namespace tensorlaws::impl
