// Movers that transpose a block in registers. Compiled once per Highway target.

#if defined(TENSORLAWS_LOOPS_TRANSPOSE_INL_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef TENSORLAWS_LOOPS_TRANSPOSE_INL_HPP
#undef TENSORLAWS_LOOPS_TRANSPOSE_INL_HPP
#else
#define TENSORLAWS_LOOPS_TRANSPOSE_INL_HPP
#endif

#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include <algorithm>
#include <array>

#include "loops/runs-inl.hpp"

#if HWY_TARGET != HWY_SCALAR
HWY_BEFORE_NAMESPACE();
namespace tensorlaws::impl::loops::HWY_NAMESPACE {

/// The rows of the tallest tile. With AVX-512, one store fills a cache line's length of output.
inline constexpr Index tallest = HWY_ARCH_X86 && HWY_MAX_BYTES >= 64 ? line : lanes;

/// Input rows at one stride, which needs fewer registers than a pointer to each.
struct EvenRows {
  const Cell* first;
  Index stride;

  HWY_INLINE const Cell* operator[](Index row) const { return first + row * stride; }
  HWY_INLINE EvenRows from(Index row) const { return {(*this)[row], stride}; }
};

/// The output rows of four neighbouring input columns.
using Strip = std::array<Cell*, quad>;

HWY_INLINE Strip strip_at(Cell* out, const Index* offsets) {
  return {out + offsets[0], out + offsets[1], out + offsets[2], out + offsets[3]};
}

/// Four cells of `row`, and in a wide vector four of every fourth row after it. Loading in parts
/// does the share of a transpose that would otherwise need slow shuffles between them.
template <Index height, class Rows>
HWY_INLINE auto load_quads(const Rows& rows, Index row, Index column) {
  if constexpr (height == quad) {
    return hn::LoadU(Tag<quad>(), rows[row] + column);
  } else {
    constexpr Index half = height / 2;
    const auto low = load_quads<half>(rows, row, column);
    return hn::Combine(Tag<height>(), load_quads<half>(rows, row + half, column), low);
  }
}

/// Transposes each four quads that lie above one another, to cell `at` of a strip's rows.
template <Index height, class V>
HWY_INLINE void store_transposed(V r0, V r1, V r2, V r3, const Strip& strip, Index at) {
  const Tag<height> d;
  const hn::Repartition<std::uint64_t, decltype(d)> pairs;
  const auto low01 = hn::BitCast(pairs, hn::InterleaveLower(d, r0, r1));
  const auto low23 = hn::BitCast(pairs, hn::InterleaveLower(d, r2, r3));
  const auto high01 = hn::BitCast(pairs, hn::InterleaveUpper(d, r0, r1));
  const auto high23 = hn::BitCast(pairs, hn::InterleaveUpper(d, r2, r3));
  hn::StoreU(hn::BitCast(d, hn::InterleaveLower(pairs, low01, low23)), d, strip[0] + at);
  hn::StoreU(hn::BitCast(d, hn::InterleaveUpper(pairs, low01, low23)), d, strip[1] + at);
  hn::StoreU(hn::BitCast(d, hn::InterleaveLower(pairs, high01, high23)), d, strip[2] + at);
  hn::StoreU(hn::BitCast(d, hn::InterleaveUpper(pairs, high01, high23)), d, strip[3] + at);
}

/// Transposes `height` rows by four columns, to cell `at` of a strip's rows.
template <Index height, class Rows>
HWY_INLINE void move_tile(const Rows& rows, Index column, const Strip& strip, Index at) {
  store_transposed<height>(load_quads<height>(rows, 0, column), load_quads<height>(rows, 1, column),
                           load_quads<height>(rows, 2, column), load_quads<height>(rows, 3, column),
                           strip, at);
}

/// Transposes four whole columns. A ragged end is covered by a tile that overlaps the one before.
HWY_INLINE void move_strip(EvenRows rows, Index height, const Strip& strip) {
  Index i = 0;
  if constexpr (tallest > lanes) {
    for (; i + tallest <= height; i += tallest) move_tile<tallest>(rows.from(i), 0, strip, i);
  }
  for (; i + lanes <= height; i += lanes) move_tile<lanes>(rows.from(i), 0, strip, i);
  if (lanes > quad && i + quad < height) move_tile<quad>(rows.from(i), 0, strip, i);
  if (i < height) move_tile<quad>(rows.from(height - quad), 0, strip, height - quad);
}

/// Transposes a whole matrix, as the job of one position.
HWY_INLINE void move_matrix(const Cell* in, Cell* out, Axis rows, Axis columns) {
  for (Index next = 0; next < columns.extent; next += quad) {
    const Index j = std::min(next, columns.extent - quad), step = columns.out;
    Cell* const to = out + j * step;
    move_strip({in + j, rows.in}, rows.extent, {to, to + step, to + 2 * step, to + 3 * step});
  }
}

/// Transposes `height` whole rows of a block, from row `top`.
template <Index height>
HWY_INLINE void move_band(const Block& block, Index top) {
  const Cell* rows[height];
#pragma GCC unroll 8
  for (Index i = 0; i < height; ++i) rows[i] = block.in + block.down.in[top + i] + *block.across.in;
  Cell* const out = block.out + block.down.out[top];
  const Index* const offsets = block.across.out;
  const Index last = block.across.count - quad;
  for (Index j = 0; j < last; j += quad) move_tile<height>(rows, j, strip_at(out, offsets + j), 0);
  move_tile<height>(rows, last, strip_at(out, offsets + last), 0);
}

inline void sweep_across(const Plan&, const Block& block, const Block&) {
  const Index height = block.down.count;
  Index top = 0;
  if (height >= lanes) {
    for (; top + quad < height; top += lanes)
      move_band<lanes>(block, std::min(top, height - lanes));
  }
  for (; top < height; top += quad) move_band<quad>(block, std::min(top, height - quad));
}

/// Prefetches a strip's rows, so that its stores do not wait. Measured to pay with AVX-512.
HWY_INLINE void prefetch_strip(const Strip& strip, Index height) {
  for (const Cell* row : strip) {
    for (Index k = 0; k < height; k += line) hwy::Prefetch(row + k);
  }
}

inline void sweep_down(const Plan& plan, const Block& block, const Block&) {
  const Index height = block.down.count, width = block.across.count;
  const Cell* const in = block.in + *block.down.in + *block.across.in;
  Cell* const out = block.out + *block.down.out;
  const Index* const offsets = block.across.out;
  for (Index next = 0; next < width; next += quad) {
    const Index j = std::min(next, width - quad);
    if (tallest == line && j + 2 * quad <= width) {
      prefetch_strip(strip_at(out, offsets + j + quad), height);
    }
    move_strip({in + j, plan.down.last.in}, height, strip_at(out, offsets + j));
  }
}

}  // namespace tensorlaws::impl::loops::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif  // HWY_TARGET != HWY_SCALAR

#endif
