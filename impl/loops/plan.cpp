#include "loops/plan.hpp"

#include <algorithm>
#include <cstdlib>
#include <limits>

namespace tensorlaws::impl::loops {
namespace {

/// How far a step moves in the input. A broadcast reads nothing new, so it counts as farthest.
Index reach(const Axis& axis) {
  return axis.in == 0 ? std::numeric_limits<Index>::max() : std::abs(axis.in);
}

Axis* innermost_in_input(Axes& axes) { return std::ranges::min_element(axes, {}, reach); }

/// Fills a side for blocks of up to `block` positions, which is at least `block_side`. The axes
/// before the last have at most `block_side` positions together.
void tabulate(Side& side, const Axes& axes, Index block) {
  side.size = axes.positions();
  side.block = block;
  side.period = 1;
  side.in[0] = side.out[0] = 0;
  std::size_t filled = 1;
  for (const Axis& axis : axes) {
    const std::size_t period = filled;
    side.period = static_cast<Index>(period);
    side.last = axis;
    const Index wanted = std::min(side.period * axis.extent, side.period + block + line);
    for (; filled < static_cast<std::size_t>(wanted); ++filled) {
      side.in[filled] = side.in[filled - period] + axis.in;
      side.out[filled] = side.out[filled - period] + axis.out;
    }
  }
}

/// Whether the rows of one block crowd into a set of the first-level cache and evict each other,
/// as they do when their stride is near a multiple of a large power of two.
bool rows_collide(const Side& side, const Index* offsets) {
  constexpr int most_in_a_set = 6;  // Leaves two ways to the other buffer.
  std::array<std::uint8_t, 64> rows_in_set{};
  for (Index row = 1; row < std::min(side.size, side.block); ++row) {
    const Index at = offsets[row] / line;
    // Neighbours along the first axis or the last may share a line.
    if (at == offsets[row - 1] / line) continue;
    if (row >= side.period && at == offsets[row - side.period] / line) continue;
    const std::size_t set = static_cast<std::size_t>(at) % rows_in_set.size();
    if (++rows_in_set[set] > most_in_a_set) return true;
  }
  return false;
}

/// Takes an innermost axis that vectors or short moves can copy whole, if there is one.
bool take_run(Plan& plan) {
  Axes& rest = plan.outer.axes;
  Axis* first = rest.begin();
  const bool contiguous = first->in == 1 && first->out == 1;
  const bool long_and_near =
      first->extent >= octet && (first->in == 0 || first == innermost_in_input(rest));
  if (!contiguous && !long_and_near) return false;
  plan.run = rest.take(first);
  return true;
}

/// Takes a transpose with a side of a few cells, too short for tiles to pay, if there is one.
bool take_channels(Plan& plan) {
  Axes& rest = plan.outer.axes;
  Axis* first = rest.begin();
  Axis* nearest = innermost_in_input(rest);
  if (first->out != 1 || nearest->in != 1) return false;
  if (first->extent < quad && nearest->extent >= octet && nearest->out == first->extent) {
    plan.path = Path::interleave;
    plan.run = rest.take(nearest);
    plan.channels = rest.take(first);
  } else if (nearest->extent <= quad && first->extent >= octet && first->in == nearest->extent) {
    plan.path = Path::deinterleave;
    plan.channels = rest.take(nearest);
    plan.run = rest.take(first);
  }
  return plan.path != Path::runs;
}

/// Moves to `side` the axis that continues it without a gap, until it is longer than a block.
bool extend(Axes& side, Axes& rest, Index Axis::* stride) {
  Axis* next = std::ranges::find(rest, side.positions(), stride);
  if (side.positions() > block_side || next == rest.end()) return false;
  side.push(rest.take(next));
  return true;
}

/// The length, in whole cache lines, that keeps a block's area when its other side is short.
Index length_beside(Index other) {
  return std::clamp(block_side * block_side / other / line * line, block_side, longest_side);
}

/// A sweep leaves the cache lines of one buffer half used until its next pass, so it runs the way
/// in which those stay cached.
void plan_sweep(Plan& plan, const Axes& down, const Axes& across) {
  tabulate(plan.down, down, longest_side);
  if (rows_collide(plan.down, plan.down.in.data())) plan.down.block /= 2;
  tabulate(plan.across, across, length_beside(plan.down.size));
  const bool can_go_down = plan.down.period == 1 && !rows_collide(plan.down, plan.down.in.data());
  const bool too_low = plan.down.size < std::min(line, plan.across.size);
  plan.path = can_go_down && !too_low ? Path::sweep_down : Path::sweep_across;
}

void plan_squares(Plan& plan, const Axes& down, const Axes& across) {
  const Axes& all = plan.outer.axes;
  plan.path = Path::squares;
  tabulate(plan.down, down, longest_side);
  tabulate(plan.across, across, longest_side);
  // Only whole cache lines can be streamed, and short stretches of output have too few.
  plan.streamed = all.positions() >= streamed_cells && plan.down.size > longest_side;
  const bool rows_start_alike =
      std::ranges::all_of(across, [](const Axis& axis) { return axis.out % line == 0; });
  if (all.positions() < uncached_cells || plan.down.size <= block_side) return;
  if (plan.streamed && !rows_start_alike) return;
  // Going down first keeps the output's pages few, and a CPU fetches ahead along only so many rows
  // of the input.
  plan.down_first = rows_start_alike;
  const bool is_tall = plan.down_first && !plan.streamed && plan.down.size > longest_side;
  plan.down.block = is_tall ? block_side : 2 * line;
}

/// Takes the axes that are contiguous in either buffer, if they are enough for tiles to pay.
void take_transpose(Plan& plan) {
  Axes rest = plan.outer.axes, down, across;
  // An axis that could continue both sides goes to the shorter.
  for (bool grew = true; grew;) {
    grew = down.positions() <= across.positions()
               ? extend(down, rest, &Axis::out) || extend(across, rest, &Axis::in)
               : extend(across, rest, &Axis::in) || extend(down, rest, &Axis::out);
  }
  const Index height = down.positions(), width = across.positions();
  if (std::min(height, width) < quad) return;
  if (height * width <= matrix_cells && down.count() + across.count() == 2) {
    plan.path = Path::matrices;
    plan.run = down.back();
    plan.channels = across.back();
    plan.outer.axes = rest;
    return;
  }
  if (height * width < octet * octet) return;

  (std::min(height, width) < line ? plan_sweep : plan_squares)(plan, down, across);
  plan.outer.axes = rest;
}

bool contiguous_in_output(const Axes& axes) {
  Index cells = 1;
  for (const Axis& axis : axes) {
    if (axis.out != cells) return false;
    cells *= axis.extent;
  }
  return true;
}

/// Blocks the axes around a run, so that both buffers are used by whole cache lines.
void take_positions(Plan& plan) {
  Axes& rest = plan.outer.axes;
  Axes down, across;
  // Only an axis whose steps fall between those of `down` can finish lines that `down` began.
  const auto fills_gaps = [&](const Axis* axis) { return reach(*axis) < std::abs(down.back().in); };
  while (rest.count() > 0 && down.positions() < block_side) {
    const bool enough = down.positions() >= std::max(octet, block_side / plan.run.extent);
    if (enough && fills_gaps(rest.begin())) break;
    down.push(rest.take(rest.begin()));
  }
  // Runs of many lines leave few unfinished, and gain more from writing the output in order.
  const bool short_runs = plan.run.extent < 2 * block_side;
  while (short_runs && rest.count() > 0 && across.positions() < block_side) {
    Axis* nearest = innermost_in_input(rest);
    if (!fills_gaps(nearest)) break;
    across.push(rest.take(nearest));
  }
  tabulate(plan.down, down, across.count() == 0 ? longest_side : block_side);
  // A long run shares few of its lines with the next, so its rows may collide.
  const bool shares_lines = across.count() > 0 && plan.run.extent < block_side;
  const bool collide = shares_lines && rows_collide(plan.down, plan.down.in.data());
  tabulate(plan.across, across, collide ? longest_side : block_side);
  if (collide) plan.down.block = octet;  // As many rows as a set holds.
  if (plan.run.extent == 1 && contiguous_in_output(down)) plan.path = Path::gather;
}

}  // namespace

Plan make_plan(const Nest& nest, bool vectors) {
  Plan plan;  // Not zeroed: a small copy fills few entries of the tables.
  plan.outer = nest;
  if (nest.axes.count() > 0 && !take_run(plan) && vectors && !take_channels(plan)) {
    take_transpose(plan);
  }
  if (!plan.sweeps()) take_positions(plan);
  return plan;
}

}  // namespace tensorlaws::impl::loops
