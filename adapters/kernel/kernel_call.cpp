#include "adapters/kernel/kernel_call.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <string>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <tensorlaws/adapter/subject.hpp>
#include <tensorlaws/reference/steps.hpp>

#include "adapters/kernel/guarded_buffer.hpp"
#include "runner/explain/difference.hpp"

namespace tensorlaws::detail {
namespace {

using Anchor = Placement::Anchor;

/// Puts a share of a cell's 32 bits into an element. A wide element's other bytes are a hash of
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

  std::byte* lay_out(Placement placement, std::size_t alignment, unsigned noise, const Codec& codec,
                     std::size_t shift) {
    std::byte* pointer = buffer.place(placement, alignment, noise);
    for (const Int offset : offsets) {
      codec.put(pointer + offset * size, (*tensor.storage)[tensor.offset + offset], shift);
    }
    buffer.seal();
    return pointer;
  }

  void require_untouched(std::string_view name, std::string_view inside) const {
    const auto byte = buffer.first_change();
    if (!byte) return;
    const Int index = (*byte - (*byte < 0 ? size - 1 : 0)) / size;
    throw Misbehaved{fmt::format("the kernel wrote to {}[{}], {}", name, index,
                                 index < lowest    ? "before the first element"
                                 : index > highest ? "past the last element"
                                                   : inside)};
  }

  const Strided& tensor;
  Int size;
  Ints offsets;
  Int lowest;
  Int highest;
  GuardedBuffer buffer;
};

std::string describe(Placement placement) {
  if (placement.anchor == Anchor::after_guard) return "just after unreadable memory";
  if (placement.anchor == Anchor::before_guard) return "just before unreadable memory";
  return placement.skew == 0 ? "aligned" : fmt::format("{} bytes past alignment", placement.skew);
}

void note_call(const Kernel& kernel, const Strided& in, const Strided& out,
               const std::array<Placement, 2>& placements, Progress& progress) {
  const auto strides = [&](const Strided& t) {
    return kernel.axes ? "" : fmt::format(", {{{}}}", fmt::join(t.strides, ", "));
  };
  *fmt::format_to_n(progress.note.data(), progress.note.size() - 1,
                    "kernel(in{}, out{}, {{{}}}) on {}-byte elements\nwith in {}, and out {}",
                    strides(in), strides(out), fmt::join(in.dims, ", "), kernel.element.size,
                    describe(placements[0]), describe(placements[1]))
       .out = '\0';
}

std::vector<std::array<Placement, 2>> placements_for(const Kernel& kernel, std::size_t cells) {
  const std::size_t step = std::lcm(kernel.element.size, kernel.options.alignment);
  const Placement aligned;
  const Placement skewed{Anchor::middle,
                         step * (1 + cells % 3) < 4096 ? step * (1 + cells % 3) : 0};
  const Placement first{Anchor::after_guard};
  const Placement last{Anchor::before_guard};
  // Large cases are there for their counts, and would take most of the time.
  if (cells > 4'096)
    return {cells % 3 == 0   ? std::array{aligned, aligned}
            : cells % 3 == 1 ? std::array{skewed, last}
                             : std::array{last, skewed}};
  return {{aligned, aligned}, {skewed, aligned}, {aligned, skewed}, {last, last}, {first, first}};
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

void call_kernel(const Kernel& kernel, const Strided& in, Strided& out, Progress& progress) {
  const Codec codec(kernel.element);
  Side source(in, kernel.element.size);
  Side target(out, kernel.element.size);
  std::vector<F32> result;
  for (const auto& placements : placements_for(kernel, target.offsets.size())) {
    note_call(kernel, in, out, placements, progress);
    std::vector<F32> cells(target.offsets.size());
    for (const std::size_t shift : codec.shifts()) {
      const std::byte* from =
          source.lay_out(placements[0], kernel.options.alignment, 0, codec, shift);
      std::byte* to = target.lay_out(placements[1], kernel.options.alignment, 1, codec, shift);
      kernel.call(from, in.strides, to, out.strides, in.dims);

      std::optional<Int> torn;
      for (std::size_t i = 0; i < cells.size(); ++i) {
        const Int at = target.offsets[i] * target.size;
        std::copy_n(to + at, target.size, target.buffer.sealed() + at);
        if (!codec.take(to + at, cells[i], shift) && !torn) torn = static_cast<Int>(i);
      }
      source.require_untouched("in", "which is its input");
      target.require_untouched("out", "in a gap between the elements");
      if (torn) {
        throw Misbehaved{
            fmt::format("the element at {} of the output is no whole element of the input",
                        bracketed(coordinate_of(out.dims, *torn)))};
      }
    }
    if (!result.empty() && cells != result) {
      throw Misbehaved{"the result changed with the buffers' alignment: " +
                       first_difference(out.dims, result, cells)};
    }
    result = std::move(cells);
  }
  // Every placement gave this result, so the note need not name one.
  char* const rest = std::find(progress.note.begin(), progress.note.end() - 1, '\n');
  const bool gaps = std::ranges::count(result, unwritten) > 0;
  *fmt::format_to_n(rest, progress.note.end() - 1 - rest, "{}",
                    gaps ? "\n0x7fdeadad marks an element that was never written" : "")
       .out = '\0';
  for (std::size_t i = 0; i < result.size(); ++i)
    (*out.storage)[out.offset + target.offsets[i]] = result[i];
}

}  // namespace tensorlaws::detail
