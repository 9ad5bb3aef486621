#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

namespace tensorlaws::impl::loops {

using Cell = std::uint32_t;
using Index = std::int64_t;

/// One loop of a copy: how many steps, and how far a step moves in the input and in the output.
struct Axis {
  Index extent = 1;
  Index in = 0;
  Index out = 0;
};

/// Nested loops, innermost first.
class Axes {
 public:
  static constexpr std::size_t capacity = 8;

  Axis* begin() { return items_.data(); }
  Axis* end() { return items_.data() + count_; }
  const Axis* begin() const { return items_.data(); }
  const Axis* end() const { return items_.data() + count_; }
  Axis& back() { return items_[count_ - 1]; }
  std::size_t count() const { return count_; }

  /// The product of the extents.
  Index positions() const {
    Index product = 1;
    for (const Axis& axis : *this) product *= axis.extent;
    return product;
  }

  void push(Axis axis) { items_[count_++] = axis; }

  /// Removes an axis and keeps the others in order.
  Axis take(Axis* which) {
    const Axis axis = *which;
    for (; which + 1 != end(); ++which) which[0] = which[1];
    --count_;
    return axis;
  }

 private:
  std::array<Axis, capacity> items_;
  std::size_t count_ = 0;
};

/// A strided copy: its loops, and the two cells where they start.
struct Nest {
  const Cell* in;
  Cell* out;
  Axes axes;
};

/// Calls `visit(in, out)` at each position of a nest.
template <class Visit>
void for_each_position(const Nest& nest, Visit visit) {
  std::array<Index, Axes::capacity> steps{};
  const Cell* in = nest.in;
  Cell* out = nest.out;
  for (;;) {
    visit(in, out);
    const Axis* axis = nest.axes.begin();
    Index* step = steps.data();
    for (; axis != nest.axes.end() && *step + 1 == axis->extent; ++axis, ++step) {
      in -= *step * axis->in;
      out -= *step * axis->out;
      *step = 0;
    }
    if (axis == nest.axes.end()) return;
    ++*step;
    in += axis->in;
    out += axis->out;
  }
}

/// The same copy in the fewest axes, in the order of the output. The first runs forwards in the
/// output; another that is contiguous in the input runs forwards there. No extent may be 0.
Nest simplify(const Cell* in, std::span<const Index> in_strides, Cell* out,
              std::span<const Index> out_strides, std::span<const Index> dims);

}  // namespace tensorlaws::impl::loops
