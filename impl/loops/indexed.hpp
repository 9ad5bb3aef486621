#pragma once

#include <span>

#include "loops/walk.hpp"

// The loops that follow a list, a mask or a diagonal, or read several buffers. They check nothing.
namespace tensorlaws::impl::loops {

inline constexpr Index entries_in_a_line = 8;
/// How far ahead a long list is fetched. A CPU's own guesses stop at the end of each page.
inline constexpr Index lead = 512;

/// The least and the greatest of some entries and 0.
struct Bounds {
  Index least = 0;
  Index greatest = 0;
};
Bounds bounds_of(std::span<const Index> entries);

Index count_of(std::span<const std::uint8_t> bytes, std::uint8_t wanted);

/// Makes the copy `plane` once for each pair of `offsets`.
void copy_planes(Nest plane, const Stretch& offsets);

/// A row of cells on the indexed side of a gather or a scatter. Cell `j` lies at
/// `j * step + entries[j] * stride`, where a negative entry is first raised by `wrap`.
struct IndexedRow {
  const Index* entries;
  Index count;
  Index step;
  Index stride;
  /// 0 promises that no entry is negative.
  Index wrap;
  /// The next row's `fetched` cells start at `next`. A CPU cannot guess reads that are out of
  /// order.
  Index next = 0;
  Index fetched = 0;
};
void gather_row(const Cell* in, IndexedRow row, Cell* out);
void scatter_row(const Cell* in, IndexedRow row, Cell* out);

/// `out[i] = mask[i] ? yes[i] : no[i]`. `out` may be `yes` or `no`.
void blend(std::span<const std::uint8_t> mask, const Cell* yes, const Cell* no, Cell* out);

/// A matrix whose row `r` is cut before column `edge + r`. Its rows lie `stride` apart.
struct Cut {
  Index rows;
  Index columns;
  Index stride;
  Index edge;
  bool upper;
};
/// Writes the side of the cut that is kept, and zeros for the other. `out` is dense, and may be
/// `in`.
void cut_matrix(const Cell* in, Cut cut, Cell* out);

inline constexpr std::size_t most_strands = 4;
inline constexpr Index widest_strand = 2;
/// Takes `width` cells from each of 2 to `most_strands` buffers in turn, `count` times.
void weave(std::span<const Cell* const> strands, Index count, Index width, Cell* out);

}  // namespace tensorlaws::impl::loops
