#pragma once

#include <span>
#include <vector>

#include <tensorlaws/core/pick_items.hpp>

#include "moves/odometer.hpp"

namespace tensorlaws::impl::detail {

/// An offset for each cell of a shape, in row-major order: what some strides give, plus what each
/// index and mask gives. Those broadcast to the shape, and outlive this.
class Places {
 public:
  /// No extent is 0.
  explicit Places(const Axes& axes) : axes_(axes), strided_(axes.dims(), axes.steps()) {}

  /// An index into one axis.
  void add(const item::IndexTensor& index, Int extent, Int stride);
  /// A mask over axes with those strides.
  void add(const item::MaskTensor& mask, std::span<const Int> strides);

  Int count() const { return axes_.cells(); }
  /// Gives as many more as fill `offsets`.
  void next(std::span<Int> offsets);

 private:
  /// Adds `entry * stride`, where a negative entry is first raised by `wrap`.
  struct Term {
    Odometer walk;
    const Int* entries;
    Int wrap;
    Int stride;
  };

  /// The place in a list of shape `dims` for each of our cells.
  Odometer walk_of(std::span<const Int> dims) const;

  Axes axes_;
  Odometer strided_;
  std::vector<Term> terms_;
  /// The entries of the masks' terms.
  std::vector<Ints> true_cells_;
};

}  // namespace tensorlaws::impl::detail
