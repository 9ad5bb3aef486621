#include <tensorlaws/adapter/slice_range.hpp>

#include <algorithm>

#include <tensorlaws/adapter.hpp>

namespace tensorlaws {

SliceRange slice_range(Int extent, std::optional<Int> start, std::optional<Int> stop, Int step) {
  if (step == 0) throw Unsupported{"a step of 0 picks no range"};
  const bool forward = step > 0;
  const Int low = forward ? 0 : -1;
  const Int high = low + extent;
  const auto position = [&](Int bound) {
    return std::clamp(bound < 0 ? bound + extent : bound, low, high);
  };
  const Int first = start ? position(*start) : forward ? low : high;
  const Int end = stop ? position(*stop) : forward ? high : low;
  if (forward ? end <= first : end >= first) return {};
  const Int count = (end - first - (forward ? 1 : -1)) / step + 1;
  return {first, count, count > 1 ? step : 1};
}

}  // namespace tensorlaws
