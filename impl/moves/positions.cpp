#include "moves/positions.hpp"

#include <algorithm>
#include <vector>

namespace tensorlaws::impl::detail {
namespace {

/// Finds a position that comes twice by stamping each with the number of its line.
class Stamps {
 public:
  explicit Stamps(Int extent) : extent_(extent) {
    // A long axis takes several passes with a table on the stack. Past 16 of them, the heap is
    // better.
    if (extent > 16 * std::ssize(stack_)) heap_.resize(static_cast<std::size_t>(extent));
    table_ = heap_.empty() ? std::span(stack_).first(
                                 static_cast<std::size_t>(std::min(extent, std::ssize(stack_))))
                           : std::span(heap_);
  }

  bool repeats(const Int* line, Int length, Int stride) {
    const Int extent = extent_;
    const auto window = table_.size();
    std::uint8_t* const table = table_.data();
    bool twice = false;
    for (Int first = 0; first < extent; first += static_cast<Int>(window)) {
      const std::uint8_t stamp = fresh_stamp();
#pragma GCC unroll 4
      for (Int j = 0; j < length; ++j) {
        const Int entry = line[j * stride];
        const auto place = static_cast<std::size_t>((entry < 0 ? entry + extent : entry) - first);
        if (place >= window) continue;
        if (table[place] == stamp) [[unlikely]]
          twice = true;
        table[place] = stamp;
      }
    }
    return twice;
  }

 private:
  std::uint8_t fresh_stamp() {
    if (stamp_ == 255) {
      std::ranges::fill(table_, 0);
      stamp_ = 0;
    }
    return ++stamp_;
  }

  Int extent_;
  std::array<std::uint8_t, 1 << 16> stack_;
  std::vector<std::uint8_t> heap_;
  std::span<std::uint8_t> table_;
  std::uint8_t stamp_ = 255;
};

}  // namespace

Result<Int> check_indices(std::span<const Int> indices, Int extent) {
  const auto [least, greatest] = kernel::bounds_of(indices);
  if (!indices.empty() && (least < -extent || greatest >= extent))
    return refuse(Error::out_of_range);
  return least < 0 ? extent : 0;
}

bool has_duplicate(std::span<const Int> indices, Int length, Int stride, Int extent) {
  if (length < 2 || indices.empty()) return false;
  Stamps stamps(extent);
  for (Int block = 0; block < std::ssize(indices); block += length * stride) {
    for (Int line = block; line < block + stride; ++line) {
      if (stamps.repeats(indices.data() + line, length, stride)) return true;
    }
  }
  return false;
}

PlaneCopier::PlaneCopier(const F32* in, const Axes& in_axes, F32* out, const Axes& out_axes,
                         std::size_t axis)
    : in_stride_(in_axes.strides[axis]), out_stride_(out_axes.strides[axis]) {
  Axes plane = out_axes;
  plane.extents[axis] = 1;
  plane_ =
      kernel::simplify(as_cells(in), in_axes.steps(), as_cells(out), plane.steps(), plane.dims());
}

void PlaneCopier::flush() {
  if (count_ > 0) kernel::copy_planes(plane_, {in_.data(), out_.data(), static_cast<Int>(count_)});
  count_ = 0;
}

}  // namespace tensorlaws::impl::detail
