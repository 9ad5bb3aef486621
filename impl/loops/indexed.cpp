#include "loops/indexed.hpp"

#include <algorithm>
#include <cstdlib>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "loops/indexed.cpp"
#include <hwy/foreach_target.h>  // Includes this file again for each target.

#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include "loops/runs-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tensorlaws::impl::loops::HWY_NAMESPACE {

Index count_bytes(const std::uint8_t* bytes, Index count, std::uint8_t wanted) {
  const hn::ScalableTag<std::uint8_t> d;
  const auto width = static_cast<Index>(hn::Lanes(d));
  Index found = 0, i = 0;
  for (; i + width <= count; i += width)
    found +=
        static_cast<Index>(hn::CountTrue(d, hn::Eq(hn::LoadU(d, bytes + i), hn::Set(d, wanted))));
  return found + std::count(bytes + i, bytes + count, wanted);
}

Bounds find_bounds(const Index* entries, Index count) {
  const hn::ScalableTag<Index> d;
  const auto width = static_cast<Index>(hn::Lanes(d));
  auto least = hn::Zero(d), greatest = least;
  Index i = 0;
  for (; i + 4 * width <= count; i += 4 * width) {
    if (i + lead + 4 * width <= count) {
      for (Index k = 0; k < 4 * width; k += entries_in_a_line)
        hwy::Prefetch(entries + i + lead + k);
    }
    const auto a = hn::LoadU(d, entries + i), b = hn::LoadU(d, entries + i + width);
    const auto c = hn::LoadU(d, entries + i + 2 * width), e = hn::LoadU(d, entries + i + 3 * width);
    least = hn::Min(least, hn::Min(hn::Min(a, b), hn::Min(c, e)));
    greatest = hn::Max(greatest, hn::Max(hn::Max(a, b), hn::Max(c, e)));
  }
  Bounds bounds{hn::GetLane(hn::MinOfLanes(d, least)), hn::GetLane(hn::MaxOfLanes(d, greatest))};
  for (; i < count; ++i)
    bounds = {std::min(bounds.least, entries[i]), std::max(bounds.greatest, entries[i])};
  return bounds;
}

/// How many runs or rows ahead a loop fetches.
inline constexpr Index rows_ahead = 2;

/// Runs that lie anywhere, so that the CPU cannot guess the next. A `step` of 0 fills them.
template <Index step>
void copy_far_runs(const Plan& plan, const Block& block, const Block&) {
  const Full d;
  const Axis run = plan.run;
  const Stretch down = block.down;
  for (Index i = 0; i < down.count; ++i) {
    const Index next = std::min(i + rows_ahead, down.count - 1);
    const Cell *const in = block.in + down.in[i], *const next_in = block.in + down.in[next];
    Cell *const out = block.out + down.out[i], *const next_out = block.out + down.out[next];
    const auto first = hn::Set(d, *in);
    const auto write_line = [&](Index k) HWY_ATTR {
      if constexpr (step == 1) return copy_line(in + k, out + k);
#pragma GCC unroll 4
      for (Index j = 0; j < line; j += lanes) hn::StoreU(first, d, out + k + j);
    };
    Index k = 0;
    for (; k + line <= run.extent; k += line) {
      if constexpr (step == 1) hwy::Prefetch(next_in + k);
      hwy::Prefetch(next_out + k);
      write_line(k);
    }
    if (k < run.extent) write_line(run.extent - line);
  }
}

Mover scattered_run_mover(Axis run) {
  if (run.extent < line || run.extent >= long_run || run.in < 0) return run_mover(run);
  return run.in == 0 ? copy_far_runs<0> : copy_far_runs<1>;
}

/// Fills a dense row with the cells at `offsets`, and meanwhile fetches `span` cells from `ahead`.
void pack_row(const Cell* in, Stretch offsets, Cell* out, const Cell* ahead, Index span) {
  const Index* const at = offsets.in;
  const Index share = (span / offsets.count + 1) * line;
  Index i = 0;
  for (Index fetched = 0; i + line <= offsets.count; i += line) {
    for (const Index end = std::min(span, fetched + share); fetched < end; fetched += line)
      hwy::Prefetch(ahead + fetched);
    hwy::Prefetch(out + i + store_lead);
#pragma GCC unroll 4
    for (Index k = i; k < i + line; k += quad) {
      const Cell cells[quad]{in[at[k]], in[at[k + 1]], in[at[k + 2]], in[at[k + 3]]};
      std::memcpy(out + k, cells, sizeof cells);
    }
  }
  for (; i < offsets.count; ++i) out[i] = in[at[i]];
}

/// Where most lines of a row are read, but out of order, the next row is fetched in order.
void pack_rows(const Nest& rows, const Stretch& offsets) {
  const auto [nearest, farthest] = std::ranges::minmax(std::span(offsets.in, offsets.count));
  const Index span = farthest - nearest < line * offsets.count ? farthest - nearest : 0;
  const Cell* waiting_in = nullptr;
  Cell* waiting_out = nullptr;
  for_each_position(rows, [&, first = nearest](const Cell* in, Cell* out) HWY_ATTR {
    if (waiting_in != nullptr) pack_row(waiting_in, offsets, waiting_out, in + first, span);
    waiting_in = in;
    waiting_out = out + *offsets.out;
  });
  pack_row(waiting_in, offsets, waiting_out, nullptr, 0);
}

void move_planes(Nest plane, const Stretch& offsets) {
  Plan plan;
  Axis* first = plane.axes.begin();
  if (plane.axes.count() > 0 && first->out == 1 &&
      (first->in == 1 || (std::abs(first->in) <= 1 && first->extent >= octet)))
    plan.run = plane.axes.take(first);
  const auto out_of_line = [](Index a, Index b) { return b != a + 1; };
  const Index* const end = offsets.out + offsets.count;
  if (plan.run.extent == 1 && std::adjacent_find(offsets.out, end, out_of_line) == end)
    return pack_rows(plane, offsets);

  const Mover move = scattered_run_mover(plan.run);
  const Index zero = 0;
  for_each_position(plane, [&](const Cell* in, Cell* out) HWY_ATTR {
    const Block block{in, out, offsets, {&zero, &zero, 1}};
    move(plan, block, block);
  });
}

void blend_cells(const std::uint8_t* mask, Index count, const Cell* yes, const Cell* no,
                 Cell* out) {
  const hn::ScalableTag<Cell> d;
  const hn::Rebind<std::uint8_t, decltype(d)> bytes;
  const auto width = static_cast<Index>(hn::Lanes(d));
  Index i = 0;
  for (; i + width <= count; i += width) {
    hwy::Prefetch(out + i + store_lead);
    const auto is_false = hn::Eq(hn::PromoteTo(d, hn::LoadU(bytes, mask + i)), hn::Zero(d));
    hn::StoreU(hn::IfThenElse(is_false, hn::LoadU(d, no + i), hn::LoadU(d, yes + i)), d, out + i);
  }
  for (; i < count; ++i) out[i] = mask[i] != 0 ? yes[i] : no[i];
}

/// A row of a vector or more. The first and last vectors overlap the aligned ones between them.
/// The row that lies `next` from it is fetched.
template <bool upper>
HWY_INLINE void cut_row(const Cell* in, Cell* out, Index columns, Index edge, Axis next) {
  const Full d;
  const auto at = [&](Index k, bool kept)
                      HWY_ATTR { return kept ? hn::LoadU(d, in + k) : hn::Zero(d); };
  const auto straddle = [&](Index k) HWY_ATTR {
    hwy::Prefetch(in + next.in + k);
    hwy::Prefetch(out + next.out + k);
    const auto left =
        hn::FirstN(d, static_cast<std::size_t>(std::clamp<Index>(edge - k, 0, lanes)));
    hn::StoreU(hn::IfThenElse(left, at(k, !upper), at(k, upper)), d, out + k);
  };
  Index k = lanes - misalignment(out, lanes);
  const auto write_until = [&](Index end, bool kept) HWY_ATTR {
    for (; k + line <= end; k += line) {
      if (kept) hwy::Prefetch(in + next.in + k);
      hwy::Prefetch(out + next.out + k);
#pragma GCC unroll 4
      for (Index j = 0; j < line; j += lanes) hn::Store(at(k + j, kept), d, out + k + j);
    }
    for (; k + lanes <= end; k += lanes) hn::Store(at(k, kept), d, out + k);
  };
  straddle(0);
  write_until(edge, !upper);
  if (k + lanes < columns) straddle(k);
  k += lanes;
  write_until(columns, upper);
  straddle(columns - lanes);
}

void cut_cells(const Cell* in, Cut cut, Cell* out) {
  for (Index row = 0; row < cut.rows; ++row, out += cut.columns) {
    const Cell* const from = in + row * cut.stride;
    const Index edge = std::clamp<Index>(cut.edge + row, 0, cut.columns);
    const Index ahead = std::min(rows_ahead, cut.rows - 1 - row);
    const Axis next{.in = ahead * cut.stride, .out = ahead * cut.columns};
    if (cut.columns < lanes) {
      for (Index k = 0; k < cut.columns; ++k) out[k] = (k >= edge) == cut.upper ? from[k] : 0;
    } else if (cut.upper) {
      cut_row<true>(from, out, cut.columns, edge, next);
    } else {
      cut_row<false>(from, out, cut.columns, edge, next);
    }
  }
}

/// Weaves as many whole vectors as there are, and gives the number of their units.
template <Index width>
HWY_INLINE Index weave_vectors(const Cell* const* strands, Index ways, Index count, Cell* out) {
  using Unit = hwy::UnsignedFromSize<width * sizeof(Cell)>;
  const Full d;
  const hn::Repartition<Unit, Full> units;
  const Cell *a = strands[0], *b = strands[1], *c = strands[ways - 2], *e = strands[ways - 1];
  Index i = 0;
  for (; i + lanes <= count * width; i += lanes) {
    const auto load = [&](const Cell* strand)
                          HWY_ATTR { return hn::BitCast(units, hn::LoadU(d, strand + i)); };
    for (Index j = 0; j < ways * lanes; j += line) hwy::Prefetch(out + ways * i + j + store_lead);
    Unit* const to = reinterpret_cast<Unit*>(out + ways * i);
    if (ways == 2) {
      hn::StoreInterleaved2(load(a), load(e), units, to);
    } else if (ways == 3) {
      hn::StoreInterleaved3(load(a), load(b), load(e), units, to);
    } else {
      hn::StoreInterleaved4(load(a), load(b), load(c), load(e), units, to);
    }
  }
  return i / width;
}

void weave_cells(const Cell* const* strands, Index ways, Index count, Index width, Cell* out) {
  Index i = 0;
#if HWY_TARGET != HWY_SCALAR
  i = width == 1 ? weave_vectors<1>(strands, ways, count, out)
                 : weave_vectors<2>(strands, ways, count, out);
#endif
  for (; i < count; ++i) {
    for (Index way = 0; way < ways; ++way)
      std::copy_n(strands[way] + i * width, width, out + (i * ways + way) * width);
  }
}

}  // namespace tensorlaws::impl::loops::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tensorlaws::impl::loops {

HWY_EXPORT(count_bytes);
HWY_EXPORT(find_bounds);
HWY_EXPORT(move_planes);
HWY_EXPORT(blend_cells);
HWY_EXPORT(cut_cells);
HWY_EXPORT(weave_cells);

namespace {

/// Calls `move(j, offset)` for each cell of `row`. Scalar loads beat a vector gather on many CPUs.
void for_each_entry(const Cell* indexed, const Cell* dense, IndexedRow row, auto move) {
  if (row.step == 0 && row.stride == 1 && row.wrap == 0) {
    constexpr Index stretch = 2 * entries_in_a_line;
    Index j = 0;
    for (; j + stretch <= row.count; j += stretch) {
      if (j < row.fetched) {
        hwy::Prefetch(indexed + row.next + j);
        hwy::Prefetch(dense + j + store_lead);
        hwy::Prefetch(row.entries + row.count + j);
        hwy::Prefetch(row.entries + row.count + j + entries_in_a_line);
      }
#pragma GCC unroll 16
      for (Index k = j; k < j + stretch; ++k) move(k, row.entries[k]);
    }
    for (; j < row.count; ++j) move(j, row.entries[j]);
    return;
  }
  for (Index j = 0; j < row.count; ++j) {
    const Index entry = row.entries[j];
    move(j, j * row.step + (entry < 0 ? entry + row.wrap : entry) * row.stride);
  }
}

}  // namespace

Bounds bounds_of(std::span<const Index> entries) {
  return HWY_DYNAMIC_DISPATCH(find_bounds)(entries.data(), std::ssize(entries));
}

Index count_of(std::span<const std::uint8_t> bytes, std::uint8_t wanted) {
  return HWY_DYNAMIC_DISPATCH(count_bytes)(bytes.data(), std::ssize(bytes), wanted);
}

void copy_planes(Nest plane, const Stretch& offsets) {
  HWY_DYNAMIC_DISPATCH(move_planes)(plane, offsets);
}

void gather_row(const Cell* in, IndexedRow row, Cell* out) {
  for_each_entry(in, out, row, [=](Index j, Index offset) { out[j] = in[offset]; });
}

void scatter_row(const Cell* in, IndexedRow row, Cell* out) {
  for_each_entry(out, in, row, [=](Index j, Index offset) { out[offset] = in[j]; });
}

void blend(std::span<const std::uint8_t> mask, const Cell* yes, const Cell* no, Cell* out) {
  HWY_DYNAMIC_DISPATCH(blend_cells)(mask.data(), std::ssize(mask), yes, no, out);
}

void cut_matrix(const Cell* in, Cut cut, Cell* out) {
  HWY_DYNAMIC_DISPATCH(cut_cells)(in, cut, out);
}

void weave(std::span<const Cell* const> strands, Index count, Index width, Cell* out) {
  HWY_DYNAMIC_DISPATCH(weave_cells)(strands.data(), std::ssize(strands), count, width, out);
}

}  // namespace tensorlaws::impl::loops
#endif
