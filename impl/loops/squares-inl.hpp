// Movers that transpose a block in squares of a cache line each way. A square is done with each
// line that it touches, so rows may crowd into one set of the cache. Compiled once per Highway
// target.

#if defined(TENSORLAWS_LOOPS_SQUARES_INL_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef TENSORLAWS_LOOPS_SQUARES_INL_HPP
#undef TENSORLAWS_LOOPS_SQUARES_INL_HPP
#else
#define TENSORLAWS_LOOPS_SQUARES_INL_HPP
#endif

#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <type_traits>

#include "loops/transpose-inl.hpp"

#if HWY_TARGET != HWY_SCALAR
HWY_BEFORE_NAMESPACE();
namespace tensorlaws::impl::loops::HWY_NAMESPACE {

/// Rows at any offsets.
template <class Pointer>
struct ListedRows {
  Pointer origin;
  const Index* offsets;

  HWY_INLINE Pointer operator[](Index row) const { return origin + offsets[row]; }
  HWY_INLINE ListedRows at(Index row, Index column) const {
    return {origin + column, offsets + row};
  }
};
using InRows = ListedRows<const Cell*>;
using OutRows = ListedRows<Cell*>;

/// Where squares start along rows of `count` cells. The first and the last overlap the others.
class Starts {
 public:
  explicit Starts(Index count) : last(count - line) {}

  /// The others then start at cache lines, if the rows agree on those. That may cost one square
  /// more.
  template <class Pointer>
  Starts(ListedRows<Pointer> rows, Index count, Index shortest_to_align) : Starts(count) {
    if (count >= shortest_to_align && (rows[1] - rows[0]) % line == 0)
      lead_ = misalignment(rows[0], line);
  }

  HWY_INLINE Index after(Index start) const {
    return std::min(((start + lead_) | (line - 1)) + 1 - lead_, last);
  }

  const Index last;

 private:
  Index lead_ = 0;
};

/// Eight columns of a square. Where a vector is a `line`, this takes half the loads of two tiles.
template <Index height>
HWY_INLINE void move_octet(InRows in, Index column, OutRows out) {
  const Strip left = strip_at(out.origin, out.offsets + column);
  const Strip right = strip_at(out.origin, out.offsets + column + quad);
  if constexpr (height == line) {
    const Tag<height> d;
    const hn::Half<decltype(d)> half;
    hn::Vec<decltype(d)> l[quad], r[quad];
    const auto load = [&](Index row) HWY_ATTR {
      return hn::Combine(d, hn::LoadU(half, in[row + octet] + column),
                         hn::LoadU(half, in[row] + column));
    };
#pragma GCC unroll 4
    for (Index row = 0; row < quad; ++row) {
      const auto upper = load(row), lower = load(row + quad);
      l[row] = hn::OddEvenBlocks(hn::SwapAdjacentBlocks(lower), upper);
      r[row] = hn::OddEvenBlocks(lower, hn::SwapAdjacentBlocks(upper));
    }
    store_transposed<height>(l[0], l[1], l[2], l[3], left, 0);
    store_transposed<height>(r[0], r[1], r[2], r[3], right, 0);
  } else {
#pragma GCC unroll 4
    for (Index i = 0; i < line; i += height) move_tile<height>(in.at(i, 0), column, left, i);
#pragma GCC unroll 4
    for (Index i = 0; i < line; i += height)
      move_tile<height>(in.at(i, 0), column + quad, right, i);
  }
}

/// Transposes a square, and meanwhile fetches a cell of each row `ahead`. Input is fetched only as
/// far as the second-level cache, where crowded rows do not evict each other.
template <bool fetches, class Pointer>
HWY_INLINE void move_square(InRows in, OutRows out, ListedRows<Pointer> ahead) {
  constexpr int locality = std::is_same_v<Pointer, Cell*> ? 3 : 2;
#pragma GCC unroll 2
  for (Index column = 0; column < line; column += octet) {
#pragma GCC unroll 8
    for (Index row = column; row < column + octet; ++row) {
      if constexpr (fetches) __builtin_prefetch(ahead[row] + line - 1, 0, locality);
    }
    move_octet<tallest>(in, column, out);
  }
}

HWY_INLINE InRows input_of(const Block& block) {
  return {block.in + *block.across.in, block.down.in};
}

HWY_INLINE OutRows output_of(const Block& block) {
  return {block.out + *block.down.out, block.across.out};
}

/// A CPU's own guesses serve the input. Each square may fetch the output of the next.
template <bool fetches>
void sweep_squares(const Plan&, const Block& block, const Block& next) {
  const InRows in = input_of(block);
  const OutRows out = output_of(block);
  const Starts tops(out, block.down.count, 3 * line);
  const Starts lefts(in, block.across.count, 2 * block_side);
  for (Index left = 0;; left = lefts.after(left)) {
    const OutRows beside = left < lefts.last ? out.at(lefts.after(left), 0) : output_of(next);
    for (Index top = 0;; top = tops.after(top)) {
      move_square<fetches>(in.at(top, left), out.at(left, top),
                           top < tops.last ? out.at(left, tops.after(top)) : beside);
      if (top == tops.last) break;
    }
    if (left == lefts.last) break;
  }
}

/// Writes the whole cache lines of a row straight to memory, which saves reading them first.
HWY_INLINE void stream_row(const Cell* in, Cell* out, Index count) {
  const Tag<tallest> d;
  Index k = std::min(count, (line - misalignment(out, line)) % line);
  std::copy(in, in + k, out);
  for (; k + line <= count; k += line) {
#pragma GCC unroll 4
    for (Index v = 0; v < line; v += tallest) hn::Stream(hn::LoadU(d, in + k + v), d, out + k + v);
  }
  std::copy(in + k, in + count, out + k);
}

/// Transposes each column of squares into a buffer, and streams the rows of that.
inline void stream_squares(const Plan&, const Block& block, const Block& next) {
  constexpr Index stride = longest_side + line, lead = 4 * line;
  static constexpr auto offsets = [] {
    std::array<Index, line> all{};
    for (Index row = 0; row < line; ++row) all[row] = row * stride;
    return all;
  }();
  alignas(64) Cell held[line * stride];
  const InRows in = input_of(block);
  const OutRows out = output_of(block), buffer{held, offsets.data()};
  const Index height = block.down.count;
  const Starts tops(height), lefts(in, block.across.count, 2 * block_side);
  for (Index left = 0;; left = lefts.after(left)) {
    // These lines are written only in part, and so must be read.
    for (Index row = left; row < left + line; ++row) {
      if (misalignment(out[row], line) != 0) hwy::Prefetch(out[row]);
      if (misalignment(out[row] + height, line) != 0) hwy::Prefetch(out[row] + height - 1);
    }
    const Index beyond = left + lead - block.across.count;
    for (Index top = 0;; top = tops.after(top)) {
      const InRows ahead = beyond < 0
                               ? in.at(top, left + lead)
                               : input_of(next).at(std::min(top, next.down.count - line), beyond);
      move_square<true>(in.at(top, left), buffer.at(0, top), ahead);
      if (top == tops.last) break;
    }
    for (Index row = 0; row < line; ++row) stream_row(buffer[row], out[left + row], height);
    if (left == lefts.last) break;
  }
}

}  // namespace tensorlaws::impl::loops::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif  // HWY_TARGET != HWY_SCALAR

#endif
