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

  /// Whether a line is long enough, beside its axis, for `count` to beat `repeats`.
  bool suit_a_count(Int length) const {
    return length >= 64 && extent_ <= std::min(16 * length, std::ssize(table_));
  }

  /// How many positions `line` names. It has no negative entry. The entries `ahead` of it are
  /// fetched.
  Int count(std::span<const Int> line, Int ahead) {
    const std::uint8_t stamp = fresh_stamp();
    std::uint8_t* const table = table_.data();
    const Int* entry = line.data();
    for (Int left = std::ssize(line) / loops::entries_in_a_line; left > 0; --left) {
      __builtin_prefetch(entry + ahead);
#pragma GCC unroll 8
      for (Int k = 0; k < loops::entries_in_a_line; ++k) table[*entry++] = stamp;
    }
    while (entry != line.data() + line.size()) table[*entry++] = stamp;
    return loops::count_of(table_, stamp);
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
  const auto [least, greatest] = loops::bounds_of(indices);
  if (!indices.empty() && (least < -extent || greatest >= extent))
    return refuse(Error::out_of_range);
  return least < 0 ? extent : 0;
}

Result<Int> check_distinct(std::span<const Int> indices, Int length, Int stride, Int extent) {
  if (length < 2 || indices.empty()) return check_indices(indices, extent);
  Stamps stamps(extent);
  Int wrap = 0;
  bool twice = false;
  // Both checks take one part at a time, so that the second finds it in the cache.
  const Int block = length * stride;
  const auto part_size = static_cast<std::size_t>(std::max<Int>(loops::lead / block, 1) * block);
  while (!indices.empty()) {
    const auto part = indices.first(std::min(part_size, indices.size()));
    indices = indices.subspan(part.size());
    const auto its_wrap = check_indices(part, extent);
    if (!its_wrap) return its_wrap;
    wrap = std::max(wrap, *its_wrap);
    const bool fills_its_axis = stride == 1 && *its_wrap == 0 && stamps.suit_a_count(length);
    for (Int first = 0; first < std::ssize(part) && !twice; first += block) {
      if (fills_its_axis) {
        const bool is_last = std::ssize(indices) < std::ssize(part);
        twice = stamps.count(part.subspan(first, length), is_last ? 0 : std::ssize(part)) < length;
        continue;
      }
      for (Int line = first; line < first + stride; ++line)
        twice |= stamps.repeats(part.data() + line, length, stride);
    }
  }
  if (twice) return refuse(Error::duplicate_index);
  return wrap;
}

PlaneCopier::PlaneCopier(const F32* in, const Axes& in_axes, F32* out, const Axes& out_axes,
                         std::size_t axis)
    : in_stride_(in_axes.strides[axis]), out_stride_(out_axes.strides[axis]) {
  Axes plane = out_axes;
  plane.extents[axis] = 1;
  plane_ =
      loops::simplify(as_cells(in), in_axes.steps(), as_cells(out), plane.steps(), plane.dims());
}

void PlaneCopier::flush() {
  if (count_ > 0) loops::copy_planes(plane_, {in_.data(), out_.data(), static_cast<Int>(count_)});
  count_ = 0;
}

}  // namespace tensorlaws::impl::detail
