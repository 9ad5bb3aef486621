#pragma once

#include "loops/plan.hpp"

namespace tensorlaws::impl::loops {

/// Consecutive positions of a side, as offsets from the block's pointers.
struct Stretch {
  const Index* in;
  const Index* out;
  Index count;
};

struct Block {
  const Cell* in;
  Cell* out;
  Stretch down;
  Stretch across;
};

/// Copies `block`. It may prefetch `next`, which is the same block at the end of the copy.
using Mover = void (*)(const Plan& plan, const Block& block, const Block& next);

/// Hands every block of the plan to `move`. A stretch is less than a `line` longer than its
/// side's `block`. In a sweep it is no shorter than a `line`, unless the whole side is.
void walk(const Plan& plan, Mover move);

/// How many cells `cell` lies past a boundary of `cells` cells, a power of two.
inline Index misalignment(const Cell* cell, Index cells) {
  return static_cast<Index>(reinterpret_cast<std::uintptr_t>(cell) / sizeof(Cell)) & (cells - 1);
}

}  // namespace tensorlaws::impl::loops
