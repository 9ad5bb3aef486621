#include "sdk/cpp/kernel/kernel_call.hpp"

#include <algorithm>
#include <numeric>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <tensorlaws/adapter/subject.hpp>
#include <tensorlaws/reference/steps.hpp>

#include "runner/explain/difference.hpp"
#include "sdk/cpp/kernel/element_values.hpp"
#include "sdk/cpp/kernel/guarded_buffer.hpp"

namespace tensorlaws::detail {
namespace {

/// Puts a share of a cell's 32 bits into an element. A large element's other bytes are a hash of
/// them, so that one which is copied in part shows.
class Codec {
 public:
  explicit Codec(const Element& element)
      : bytes_(element.value_bytes),
        width_(element.is_bool ? 1 : 8 * std::min<std::size_t>(bytes_.size(), 4)) {}

  /// The shift of each share: one call to the kernel for each.
  std::vector<std::size_t> shifts() const {
    std::vector<std::size_t> shifts;
    for (std::size_t shift = 0; shift < 32; shift += width_) shifts.push_back(shift);
    return shifts;
  }

  void put(std::byte* element, F32 cell, std::size_t shift) const {
    const std::uint64_t share = (cell.bits() >> shift) & ((std::uint64_t{1} << width_) - 1);
    for (std::size_t k = 0; k < bytes_.size(); ++k) element[bytes_[k]] = byte_of(share, k);
  }

  /// Adds the element's share to `cell`, and says whether the element is whole.
  bool take(const std::byte* element, F32& cell, std::size_t shift) const {
    std::uint64_t share = 0;
    for (std::size_t k = 0; k < bytes_.size(); ++k) {
      if (k < 4) share |= static_cast<std::uint64_t>(element[bytes_[k]]) << 8 * k;
      if (k >= 4 && element[bytes_[k]] != byte_of(share, k)) return false;
    }
    cell = F32::from_bits(cell.bits() | static_cast<std::uint32_t>(share << shift));
    return true;
  }

 private:
  static std::byte byte_of(std::uint64_t share, std::size_t k) {
    return static_cast<std::byte>(k < 4 ? share >> 8 * k
                                        : scramble(share + (k / 8 << 32)) >> 8 * (k % 8));
  }

  const std::vector<std::size_t>& bytes_;
  std::size_t width_;
};

/// One of a kernel's two tensors, in memory of its own.
struct Side {
  Side(const Strided& t, std::size_t element_size)
      : tensor(t),
        size(static_cast<Int>(element_size)),
        offsets(offsets_of(t)),
        lowest(std::ranges::min(offsets)),
        highest(std::ranges::max(offsets)),
        buffer((highest - lowest + 1) * size, -lowest * size) {}

  std::byte* lay_out(Placement placement, std::size_t alignment, unsigned noise, auto put) {
    std::byte* pointer = buffer.place(placement, alignment, noise);
    for (const Int offset : offsets) {
      put(pointer + offset * size, (*tensor.storage)[tensor.offset + offset]);
    }
    buffer.seal();
    return pointer;
  }

  const Strided& tensor;
  Int size;
  Ints offsets;
  Int lowest;
  Int highest;
  GuardedBuffer buffer;
};

void note_call(const Kernel& kernel, const Strided& in, const Strided& out,
               const Placements& placements, Progress& progress) {
  const auto strides = [&](const Strided& t) {
    return kernel.axes ? "" : fmt::format(", {{{}}}", fmt::join(t.strides, ", "));
  };
  *fmt::format_to_n(progress.note.data(), progress.note.size() - 1,
                    "kernel(in{}, out{}, {{{}}}) on {}-byte elements\n{}", strides(in),
                    strides(out), fmt::join(in.dims, ", "), kernel.element.size,
                    describe(placements))
       .out = '\0';
}

/// The codec keeps cells apart, but gives a large type few of its hard values, such as 0 or -0.0.
void require_hard_values_kept(const Kernel& kernel, Side& source, Side& target,
                              const std::vector<F32>& expected) {
  const Element& element = kernel.element;
  const auto put = [&](std::byte* place, F32 cell) { put_value(element, cell, place); };
  const std::byte* from = source.lay_out({}, kernel.options.alignment, 0, put);
  std::byte* to = target.lay_out({}, kernel.options.alignment, 1, put);
  std::vector<std::byte> wanted(element.size);
  for (std::size_t i = 0; i < expected.size(); ++i) {
    put(wanted.data(), expected[i]);
    put_unlike(element, wanted.data(), to + target.offsets[i] * target.size);
  }
  kernel.call(from, source.tensor.strides, to, target.tensor.strides, source.tensor.dims);
  for (std::size_t i = 0; i < expected.size(); ++i) {
    put(wanted.data(), expected[i]);
    const std::byte* got = to + target.offsets[i] * target.size;
    if (same_value(element, wanted.data(), got)) continue;
    throw Misbehaved{fmt::format("at {} of the output, expected {}, got {}",
                                 bracketed(coordinate_of(target.tensor.dims, static_cast<Int>(i))),
                                 value_text(element, wanted.data()), value_text(element, got))};
  }
}

}  // namespace

Ints offsets_of(const Strided& t) {
  Ints offsets{0};
  for (std::size_t k = 0; k < t.dims.size(); ++k) {
    Ints longer;
    longer.reserve(offsets.size() * t.dims[k]);
    for (const Int outer : offsets) {
      for (Int i = 0; i < t.dims[k]; ++i) longer.push_back(outer + i * t.strides[k]);
    }
    offsets = std::move(longer);
  }
  return offsets;
}

void call_kernel(const Kernel& kernel, const Strided& in, Strided& out,
                 const std::vector<F32>& expected, Progress& progress) {
  const Codec codec(kernel.element);
  Side source(in, kernel.element.size);
  Side target(out, kernel.element.size);
  std::vector<F32> result;
  for (const auto& placements : placements_for(
           std::lcm(kernel.element.size, kernel.options.alignment), target.offsets.size())) {
    note_call(kernel, in, out, placements, progress);
    std::vector<F32> cells(target.offsets.size());
    for (const std::size_t shift : codec.shifts()) {
      const auto put = [&](std::byte* place, F32 cell) { codec.put(place, cell, shift); };
      const std::byte* from = source.lay_out(placements[0], kernel.options.alignment, 0, put);
      std::byte* to = target.lay_out(placements[1], kernel.options.alignment, 1, put);
      kernel.call(from, in.strides, to, out.strides, in.dims);

      std::optional<Int> torn;
      for (std::size_t i = 0; i < cells.size(); ++i) {
        const Int at = target.offsets[i] * target.size;
        std::copy_n(to + at, target.size, target.buffer.sealed() + at);
        if (!codec.take(to + at, cells[i], shift) && !torn) torn = static_cast<Int>(i);
      }
      source.buffer.require_untouched("in", kernel.element.size, "which is its input");
      target.buffer.require_untouched("out", kernel.element.size, "in a gap between the elements");
      if (torn) {
        throw Misbehaved{
            fmt::format("the element at {} of the output is no whole element of the input",
                        bracketed(coordinate_of(out.dims, *torn)))};
      }
    }
    if (!result.empty() && cells != result) {
      throw Misbehaved{"the result changed with the buffers' alignment: " +
                       first_difference(Dtype::f32, out.dims, Encoding().elements(result),
                                        Encoding().elements(cells))};
    }
    result = std::move(cells);
  }
  // Every placement gave this result, so the note need not name one.
  char* const rest = std::find(progress.note.begin(), progress.note.end() - 1, '\n');
  const bool gaps = std::ranges::count(result, unwritten) > 0;
  *fmt::format_to_n(rest, progress.note.end() - 1 - rest, "{}",
                    gaps ? "\n0x7fdeadad marks an element that was never written" : "")
       .out = '\0';
  if (result == expected && kernel.element.dtype != Dtype::f32)
    require_hard_values_kept(kernel, source, target, expected);
  for (std::size_t i = 0; i < result.size(); ++i)
    (*out.storage)[out.offset + target.offsets[i]] = result[i];
}

}  // namespace tensorlaws::detail
