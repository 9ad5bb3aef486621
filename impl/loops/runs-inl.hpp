// Movers that do one short job at each position of a block. Compiled once per Highway target.

#if defined(TENSORLAWS_LOOPS_RUNS_INL_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef TENSORLAWS_LOOPS_RUNS_INL_HPP
#undef TENSORLAWS_LOOPS_RUNS_INL_HPP
#else
#define TENSORLAWS_LOOPS_RUNS_INL_HPP
#endif

#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include <algorithm>
#include <cstring>

#include "loops/walk.hpp"

HWY_BEFORE_NAMESPACE();
namespace tensorlaws::impl::loops::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// The cells of a vector for general use. A wider one would leave more shapes too short for them.
inline constexpr Index lanes =
    HWY_TARGET == HWY_SCALAR ? 1 : (HWY_ARCH_X86 && HWY_MAX_BYTES >= 32 ? octet : quad);
template <Index count>
using Tag = hn::CappedTag<Cell, count>;
using Full = Tag<lanes>;

/// From this length the C library's copy, which knows the caches, is worth its call.
inline constexpr Index long_run = 1024;

using Job = void(const Cell* in, Cell* out, Axis run, Axis channels);

template <Job job>
void at_each_position(const Plan& plan, const Block& block, const Block&) {
  // Copies, because a vector store may alias anything and would force a reload of each.
  const Axis run = plan.run, channels = plan.channels;
  const auto [in, out, down, across] = block;
  for (Index j = 0; j < across.count; ++j) {
    const Cell* const from = in + across.in[j];
    Cell* const to = out + across.out[j];
#pragma GCC unroll 4
    for (Index i = 0; i < down.count; ++i) {
      job(from + down.in[i], to + down.out[i], run, channels);
    }
  }
}

template <Index count>
HWY_INLINE void copy_exactly(const Cell* in, Cell* out, Axis, Axis) {
  std::memcpy(out, in, count * sizeof(Cell));
}

/// A run of `quad` to `octet` cells, as two moves that may overlap.
HWY_INLINE void copy_two_quads(const Cell* in, Cell* out, Axis run, Axis) {
  std::memcpy(out, in, quad * sizeof(Cell));
  std::memcpy(out + run.extent - quad, in + run.extent - quad, quad * sizeof(Cell));
}

HWY_INLINE void copy_long(const Cell* in, Cell* out, Axis run, Axis) {
  std::memcpy(out, in, static_cast<std::size_t>(run.extent) * sizeof(Cell));
}

HWY_INLINE void copy_line(const Cell* in, Cell* out) {
  const Full d;
#pragma GCC unroll 4
  for (Index k = 0; k < line; k += lanes) hn::StoreU(hn::LoadU(d, in + k), d, out + k);
}

/// One long run among many. The C library would take it for a copy that fits the cache.
HWY_INLINE void copy_uncached(const Cell* in, Cell* out, Axis run, Axis) {
  constexpr Index ahead = long_run / 2;
  Index k = 0;
  for (; k + line <= run.extent; k += line) {
    const Index fetched = std::min(k + ahead, run.extent - 1);
    hwy::Prefetch(in + fetched);
    hwy::Prefetch(out + fetched);
    copy_line(in + k, out + k);
  }
  std::copy(in + k, in + run.extent, out + k);
}

HWY_INLINE void copy_gappy(const Cell* in, Cell* out, Axis run, Axis) {
#pragma GCC unroll 4
  for (Index k = 0; k < run.extent; ++k) out[k * run.out] = in[k * run.in];
}

/// Spreads a run over every other cell. Only AVX-512 has a quick store that leaves the gaps alone.
HWY_INLINE void copy_to_alternate(const Cell* in, Cell* out, Axis run, Axis) {
  Index k = 0;
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  const Tag<line> d;
  const hn::Repartition<std::uint64_t, decltype(d)> pairs;
  const auto even = hn::Eq(hn::And(hn::Iota(d, 0), hn::Set(d, 1)), hn::Zero(d));
  // The last cell has no gap after it, and a store is slow if it so much as spans a missing page.
  for (; k + octet < run.extent; k += octet) {
    hwy::Prefetch(out + 2 * k + store_lead);
    hn::BlendedStore(hn::BitCast(d, hn::PromoteTo(pairs, hn::LoadU(Full(), in + k))), even, d,
                     out + 2 * k);
  }
#endif
#pragma GCC unroll 4
  for (; k < run.extent; ++k) out[2 * k] = in[k];
}

/// Reads four cells for each store, as stores are scarcer than loads.
HWY_INLINE void copy_stepped(const Cell* in, Cell* out, Axis run, Axis) {
  Index k = 0;
  for (; k + quad <= run.extent; k += quad) {
    const Cell* const at = in + k * run.in;
    const Cell cells[quad]{at[0], at[run.in], at[2 * run.in], at[3 * run.in]};
    std::memcpy(out + k, cells, sizeof cells);
  }
  for (; k < run.extent; ++k) out[k] = in[k * run.in];
}

/// The vector at cell `k` of a run whose input stride is `step`.
template <Index step>
HWY_INLINE hn::Vec<Full> load_run(const Cell* in, Index k) {
  const Full d;
  if constexpr (step == 0) {
    return hn::Set(d, *in);
  } else if constexpr (step == 1) {
    return hn::LoadU(d, in + k);
  } else {
    return hn::Reverse(d, hn::LoadU(d, in - k - (lanes - 1)));
  }
}

/// A run of a vector or more. The first and last vectors overlap the aligned ones between them.
template <Index step>
HWY_INLINE void copy_vectors(const Cell* in, Cell* out, Axis run, Axis) {
  const Full d;
  const Index last = run.extent - lanes;
  const auto first = load_run<step>(in, 0);
  const auto at = [&](Index k) HWY_ATTR { return step == 0 ? first : load_run<step>(in, k); };
  hn::StoreU(first, d, out);
  Index k = lanes - misalignment(out, lanes);
  for (; k + lanes < last; k += 2 * lanes) {
    if (step != 1) hwy::Prefetch(out + k + store_lead);
    hn::Store(at(k), d, out + k);
    hn::Store(at(k + lanes), d, out + k + lanes);
  }
  if (k < last) hn::Store(at(k), d, out + k);
  hn::StoreU(at(last), d, out + last);
}

/// A run that is not contiguous is one cell, or at least `octet`.
inline Mover run_mover(Axis run) {
  if (run.extent == 1) return at_each_position<copy_exactly<1>>;
  if (run.in == 1 && run.out == 2) return at_each_position<copy_to_alternate>;
  if (run.out != 1) return at_each_position<copy_gappy>;
  if (run.in == 1) {
    if (run.extent == 2) return at_each_position<copy_exactly<2>>;
    if (run.extent == 3) return at_each_position<copy_exactly<3>>;
    if (run.extent <= octet) return at_each_position<copy_two_quads>;
    if (run.extent >= long_run) return at_each_position<copy_long>;
    return at_each_position<copy_vectors<1>>;
  }
  if (run.in == 0) return at_each_position<copy_vectors<0>>;
  if (run.in == -1) return at_each_position<copy_vectors<-1>>;
  return at_each_position<copy_stepped>;
}

/// As `copy_stepped`, for cells at any offsets.
inline void gather(const Plan&, const Block& block, const Block&) {
  const auto [in, out, down, across] = block;
  for (Index j = 0; j < across.count; ++j) {
    const Cell* const from = in + across.in[j];
    Cell* const to = out + across.out[j] + *down.out;
    Index i = 0;
    for (; i + quad <= down.count; i += quad) {
      const Index* const at = down.in + i;
      const Cell cells[quad]{from[at[0]], from[at[1]], from[at[2]], from[at[3]]};
      std::memcpy(to + i, cells, sizeof cells);
    }
    for (; i < down.count; ++i) to[i] = from[down.in[i]];
  }
}

/// The last vectors of a run of channels overlap those before them.
template <Index count>
HWY_INLINE void interleave(const Cell* in, Cell* out, Axis run, Axis channels) {
  const Full d;
  for (Index next = 0; next < run.extent; next += lanes) {
    const Index k = std::min(next, run.extent - lanes);
    for (Index j = 0; j < count * lanes; j += line) hwy::Prefetch(out + count * k + j + store_lead);
    const auto a = hn::LoadU(d, in + k), b = hn::LoadU(d, in + k + channels.in);
    if constexpr (count == 2) {
      hn::StoreInterleaved2(a, b, d, out + 2 * k);
    } else {
      hn::StoreInterleaved3(a, b, hn::LoadU(d, in + k + 2 * channels.in), d, out + 3 * k);
    }
  }
}

template <Index count>
HWY_INLINE void deinterleave(const Cell* in, Cell* out, Axis run, Axis channels) {
  const Full d;
  for (Index next = 0; next < run.extent; next += lanes) {
    const Index k = std::min(next, run.extent - lanes);
    const auto store = [&](Index channel, hn::Vec<Full> cells) HWY_ATTR {
      Cell* const to = out + k + channel * channels.out;
      hwy::Prefetch(to + store_lead);
      hn::StoreU(cells, d, to);
    };
    hn::Vec<Full> a, b, c, e;
    if constexpr (count == 2) {
      hn::LoadInterleaved2(d, in + 2 * k, a, b);
    } else if constexpr (count == 3) {
      hn::LoadInterleaved3(d, in + 3 * k, a, b, c);
    } else {
      hn::LoadInterleaved4(d, in + 4 * k, a, b, c, e);
    }
    store(0, a);
    store(1, b);
    if constexpr (count > 2) store(2, c);
    if constexpr (count > 3) store(3, e);
  }
}

}  // namespace tensorlaws::impl::loops::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
