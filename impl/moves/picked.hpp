#pragma once

#include <array>
#include <optional>
#include <span>

#include "moves/places.hpp"

namespace tensorlaws::impl::detail {

/// Some cells of a buffer: one strided plane at each of some places, from `shift` on.
struct Planes {
  Int shift;
  Axes plane;
  Places places;
};

/// The cells that the items of a pick name. It points into the items.
class Picked {
 public:
  /// It allocates nothing.
  static Result<Picked> make(const Shape& input, const PickItems& items, const Limits& limits);

  const Shape& shape() const { return shape_; }
  bool names_a_cell_twice() const;

  /// Where those cells lie in the input, and in a tensor of the picked shape, which has a cell.
  Planes in_input(std::span<const Int> strides) const;
  Planes in_picked(std::span<const Int> strides) const;

 private:
  /// An index or a mask, and the first axis of the input that it takes.
  struct Index {
    const PickItem* item;
    std::size_t axis;
  };

  std::optional<Error> take(const PickItem& one, std::size_t axis);
  void keep(std::size_t axis, Int length, Int step);
  void join(std::span<const Int> dims);
  std::span<const Index> indices() const { return {indices_.data(), index_count_}; }
  Places places_under(std::span<const Int> strides) const;

  Shape input_;
  Shape shape_;
  /// The coordinate of a plane's first cell, with 0 where an index or a mask decides.
  std::array<Int, max_rank> start_{};
  /// The axes that no index takes. Each runs `along_` an axis of the input, and has a slice's step
  /// for its stride.
  Axes plane_;
  std::array<std::size_t, max_rank + 1> along_{};
  std::array<Index, max_rank> indices_{};
  std::size_t index_count_ = 0;
  /// The shape that the indices broadcast to, and how many axes of the plane come before it.
  Axes common_;
  std::size_t before_ = 0;
  bool broadcasts_ = true;
};

}  // namespace tensorlaws::impl::detail
