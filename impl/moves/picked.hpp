#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "moves/odometer.hpp"
#include "moves/output.hpp"

namespace tensorlaws::impl::detail {

/// The cells that the items of a pick name: a strided plane at each of the places that its indices
/// give. It points into the items.
class Picked {
 public:
  static Result<Picked> make(const Shape& input, const PickItems& items, const Limits& limits);

  const Shape& shape() const { return shape_; }
  bool names_a_cell_twice() const;

  /// These need a shape that has a cell. `input` are the strides of the tensor that is picked from,
  /// and `picked` those of the other, which has the picked shape.
  void read(const F32* in, std::span<const Int> input, F32* out, std::span<const Int> picked) const;
  void write(const F32* in, std::span<const Int> picked, F32* out,
             std::span<const Int> input) const;

 private:
  class Places;

  /// An axis of the plane, whose positions lie `step` apart along `axis` of the input.
  struct Kept {
    std::size_t axis;
    Int step;
  };
  /// An index or a mask, and the first axis that it takes.
  struct Index {
    const PickItem* item;
    std::size_t axis;
    /// The shape of its positions: a mask's is the count of its true cells.
    Axes positions;
  };

  std::optional<Error> take(const PickItem& one, std::size_t axis);
  void keep(Int extent, Kept kept);
  void join(std::span<const Int> dims);
  void copy(const F32* in, F32* out, std::span<const Int> input, std::span<const Int> picked,
            bool reading) const;

  Shape input_;
  Shape shape_;
  /// The coordinate of the first cell of a plane, on the axes that no index takes.
  std::array<Int, max_rank> start_{};
  Axes plane_;
  std::array<Kept, max_rank + 1> kept_{};
  std::array<Index, max_rank> indices_{};
  std::size_t index_count_ = 0;
  /// The shape that the indices broadcast to, and how many axes of the plane come before it.
  Axes common_;
  bool broadcasts_ = true;
  std::size_t before_ = 0;
};

}  // namespace tensorlaws::impl::detail
