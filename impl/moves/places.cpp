#include "moves/places.hpp"

namespace tensorlaws::impl::detail {

void Places::add(const item::IndexTensor& index, Int extent, Int stride) {
  terms_.push_back({walk_of(index.dims), index.indices.data(), extent, stride});
}

void Places::add(const item::MaskTensor& mask, std::span<const Int> strides) {
  // Every cell writes, so that nothing branches on the mask. That takes one entry to spare.
  Ints& offsets = true_cells_.emplace_back(static_cast<std::size_t>(count()) + 1);
  Int* end = offsets.data();
  Odometer(mask.dims, strides).advance(std::ssize(mask.mask), [&](Int j, Int offset) {
    *end = offset;
    end += mask.mask[static_cast<std::size_t>(j)] != 0 ? 1 : 0;
  });
  const Int found = end - offsets.data();
  terms_.push_back({walk_of({&found, 1}), offsets.data(), 0, 1});
}

void Places::next(std::span<Int> offsets) {
  Int* const sums = offsets.data();
  strided_.advance(std::ssize(offsets), [=](Int j, Int offset) { sums[j] = offset; });
  for (Term& term : terms_) {
    // Copies, because a store to a sum would force a reload of each.
    const Int* const entries = term.entries;
    const Int wrap = term.wrap, stride = term.stride;
    term.walk.advance(std::ssize(offsets), [=](Int j, Int at) {
      sums[j] += (entries[at] < 0 ? entries[at] + wrap : entries[at]) * stride;
    });
  }
}

Odometer Places::walk_of(std::span<const Int> dims) const {
  const Axes list = dense_axes(*Shape::make(dims, wide_limits));
  return {axes_.dims(), stretched(list, axes_.dims())->steps()};
}

}  // namespace tensorlaws::impl::detail
