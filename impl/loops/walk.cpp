#include "loops/walk.hpp"

#include <algorithm>
#include <utility>

namespace tensorlaws::impl::loops {
namespace {

/// Calls `visit(in, out, stretch)` for each stretch of a side. The first is `lead` short.
template <class Visit>
void for_each_stretch(const Side& side, Index lead, const Cell* in, Cell* out, Visit visit) {
  const Index shortest = std::min(side.block, line);
  for (Index start = 0, stop = side.block - lead; start < side.size;
       start = stop, stop += side.block) {
    if (side.size - stop < shortest) stop = side.size;
    const Index steps = start / side.period;
    const Index phase = start - steps * side.period;
    visit(in + steps * side.last.in, out + steps * side.last.out,
          Stretch{side.in.data() + phase, side.out.data() + phase, stop - start});
  }
}

}  // namespace

void walk(const Plan& plan, Mover move) {
  const Side& outer = plan.down_first ? plan.across : plan.down;
  const Side& inner = plan.down_first ? plan.down : plan.across;
  // Each block waits for its successor, so that the mover can prefetch that.
  Block waiting{};
  for_each_position(plan.outer, [&](const Cell* in, Cell* out) {
    // Blocks of a sweep meet at cache lines, so that no line is fetched for two of them.
    Index outer_lead = plan.sweeps() ? misalignment(out, line) : 0;
    Index inner_lead = plan.sweeps() ? misalignment(in, line) : 0;
    if (plan.down_first) std::swap(outer_lead, inner_lead);
    for_each_stretch(outer, outer_lead, in, out, [&](const Cell* from, Cell* to, Stretch first) {
      for_each_stretch(inner, inner_lead, from, to,
                       [&](const Cell* block_in, Cell* block_out, Stretch second) {
                         Block block{block_in, block_out, first, second};
                         if (plan.down_first) std::swap(block.down, block.across);
                         if (waiting.in != nullptr) move(plan, waiting, block);
                         waiting = block;
                       });
    });
  });
  move(plan, waiting, waiting);
}

}  // namespace tensorlaws::impl::loops
