#pragma once

#include <optional>

#include <tensorlaws/core/arguments.hpp>

namespace tensorlaws {

/// The positions `first`, `first + step` and so on, of which there are `count`.
/// With no position `first` is 0, and with fewer than two `step` is 1.
struct SliceRange {
  Int first = 0;
  Int count = 0;
  Int step = 1;

  Int last() const { return first + (count - 1) * step; }
  bool operator==(const SliceRange&) const = default;
};

/// What Python's `start:stop:step` picks from an axis, for a library whose own ranges neither wrap
/// nor clamp. Throws `Unsupported` for a step of 0, since the library is then not asked.
SliceRange slice_range(Int extent, std::optional<Int> start, std::optional<Int> stop, Int step);

}  // namespace tensorlaws
