#pragma once

#include <array>

#include "loops/axes.hpp"

namespace tensorlaws::impl::loops {

// Sizes in cells. They suit a first-level cache of 32 KiB in 64 sets of 8 lines.
inline constexpr Index quad = 4;            ///< The narrowest vector.
inline constexpr Index octet = 8;           ///< The widest vector for general use.
inline constexpr Index line = 16;           ///< A cache line.
inline constexpr Index block_side = 64;     ///< The side of a square block.
inline constexpr Index longest_side = 256;  ///< The length of a block that is narrow the other way.

/// How many cells ahead a loop fetches its output, so that its stores do not wait.
inline constexpr Index store_lead = 8 * line;

/// A matrix of up to this many cells would cost about as much to walk to as to copy.
inline constexpr Index matrix_cells = 1024;
/// From this many cells, a copy and its source outgrow a core's own cache.
inline constexpr Index uncached_cells = Index{1} << 17;
/// A transpose of this many cells outgrows the last-level cache, input and output together.
inline constexpr Index streamed_cells = Index{1} << 22;

/// Several axes walked as one, so that short axes fill a block together. Position p lies at
/// `p / period` steps of `last` plus entry `p % period` of the tables. These run on for one block
/// past the period, so a block may start anywhere.
struct Side {
  Index size;
  Index block;
  Index period;
  Axis last;
  std::array<Index, block_side + longest_side + line> in, out;
};

/// What is done with a block. The last three sweep it: `down` is then contiguous in the
/// output and counts the input's rows, `across` is contiguous in the input, and each has at least
/// `quad` positions.
enum class Path {
  runs,          ///< At each position, copy `run`, which may be one cell.
  gather,        ///< One cell at each position, and `down` is contiguous in the output.
  interleave,    ///< At each position, weave 2 or 3 contiguous `channels` into one run.
  deinterleave,  ///< At each position, split one run into 2 to 4 contiguous `channels`.
  matrices,      ///< At each position, transpose a small matrix of `run` by `channels`.
  sweep_down,    ///< Write a few output rows at a time. The input's rows are evenly spaced.
  sweep_across,  ///< Read a few input rows at a time.
  squares,       ///< Use a `line` of each row at once, in both buffers. Neither side is shorter.
};

/// A copy as blocks of `down` by `across` positions, repeated over the `outer` loops.
struct Plan {
  Nest outer;
  Path path = Path::runs;
  bool streamed = false;    ///< Output rows bypass the cache.
  bool down_first = false;  ///< Each block is followed by the one below it, not beside it.
  Axis run;
  Axis channels;
  Side down;    ///< Follows the order of the output.
  Side across;  ///< Follows the order of the input.

  bool sweeps() const { return path >= Path::sweep_down; }
};

/// Plans a simplified copy. Without `vectors` the path is `runs` or `gather`.
Plan make_plan(const Nest& nest, bool vectors);

}  // namespace tensorlaws::impl::loops
