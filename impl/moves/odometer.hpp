#pragma once

#include <algorithm>
#include <array>
#include <span>

#include "axes.hpp"

namespace tensorlaws::impl::detail {

/// The offsets of the cells of some axes, in row-major order. The first follows the last.
class Odometer {
 public:
  /// No extent is 0. Any strides past the last extent are ignored.
  Odometer(std::span<const Int> dims, std::span<const Int> strides) {
    for (std::size_t k = 0; k < dims.size(); ++k) {
      if (dims[k] > 1) axes_.push(dims[k], strides[k]);
    }
  }

  Int offset() const { return offset_; }

  void advance() {
    for (std::size_t k = axes_.rank; k-- > 0; at_[k] = 0) {
      offset_ += axes_.strides[k];
      if (++at_[k] < axes_.extents[k]) break;
      offset_ -= at_[k] * axes_.strides[k];
    }
  }

  /// Calls `use(j, offset)` for the next `count` cells. It carries only at the end of a row.
  void advance(Int count, auto use) {
    const std::size_t last = std::max<std::size_t>(axes_.rank, 1) - 1;
    const Int step = axes_.strides[last];
    for (Int j = 0; j < count; advance()) {
      const Int length = axes_.rank == 0 ? count : axes_.extents[last] - at_[last];
      const Int taken = std::min(length, count - j);
#pragma GCC unroll 4
      for (Int offset = offset_, end = j + taken; j < end; ++j, offset += step) use(j, offset);
      at_[last] += taken - 1;
      offset_ += (taken - 1) * step;
    }
  }

 private:
  Axes axes_;
  std::array<Int, max_rank> at_{};
  Int offset_ = 0;
};

}  // namespace tensorlaws::impl::detail
