#include <tensorlaws/reference/maps.hpp>

#include <algorithm>
#include <numeric>
#include <set>
#include <utility>

#include "positions.hpp"

namespace tensorlaws::reference::maps {
namespace {

/// Output index `i` along axis `k` reads `first + i * step`.
Map progression(const Ints& input, std::size_t k, const Nat& first, Int step, const Nat& length) {
  return {replaced(input, k, length),
          [=](const Ints& at) { return replaced(at, k, first + Nat(at[k]) * step); }};
}

}  // namespace

Result<Map> permute(const Ints& input, const Ints& axes) {
  if (axes.size() != input.size()) return refuse(Error::axes_length_mismatch);
  std::vector<std::size_t> order;
  Ints dims;
  for (const Int axis : axes) {
    const auto k = wrap_axis(axis, input.size());
    if (!k) return refuse(k.error());
    order.push_back(*k);
    dims.push_back(input[*k]);
  }
  if (std::set(order.begin(), order.end()).size() != order.size()) {
    return refuse(Error::duplicate_axis);
  }
  return Map{dims, [=](const Ints& at) {
               Ints source(at.size());
               for (std::size_t k = 0; k < at.size(); ++k) source[order[k]] = at[k];
               return source;
             }};
}

Result<Map> transpose(const Ints& input, Int a, Int b) {
  const std::size_t rank = std::max<std::size_t>(input.size(), 1);
  const auto first = wrap_axis(a, rank);
  const auto second = wrap_axis(b, rank);
  if (!first || !second) return refuse(Error::axis_out_of_bounds);
  Ints axes(input.size());
  std::iota(axes.begin(), axes.end(), 0);
  if (!axes.empty()) std::swap(axes[*first], axes[*second]);
  return permute(input, axes);
}

Result<Map> broadcast_to(const Ints& input, const Ints& dims, const Limits& limits) {
  if (const auto checked = shape(dims, limits); !checked) return refuse(checked.error());
  const auto common = broadcast_shapes(input, dims, limits);
  if (!common) return refuse(common.error());
  if (*common != dims) return refuse(Error::not_broadcastable);
  return Map{dims, [=](const Ints& at) {
               Ints source(at.end() - std::ssize(input), at.end());
               for (std::size_t k = 0; k < input.size(); ++k) {
                 if (input[k] == 1) source[k] = 0;
               }
               return source;
             }};
}

Result<Map> slice(const Ints& input, Int axis, std::optional<Int> start, std::optional<Int> stop,
                  Int step) {
  const auto k = wrap_axis(axis, input.size());
  if (!k) return refuse(k.error());
  if (step == 0) return refuse(Error::zero_step);

  // A walk runs from the first cell to one past the last, in the step's direction.
  const Nat extent = input[*k];
  const Nat begin = step > 0 ? Nat(0) : extent - 1;
  const Nat end = step > 0 ? extent : Nat(-1);
  const auto clamped = [&](Int bound) -> Nat {
    const Nat wrapped = bound < 0 ? bound + extent : Nat(bound);
    return std::clamp(wrapped, std::min(begin, end), std::max(begin, end));
  };
  const Nat first = start ? clamped(*start) : begin;
  const Nat last = stop ? clamped(*stop) : end;
  const Nat distance = step > 0 ? last - first : first - last;
  const Nat length = distance > 0 ? (distance - 1) / abs(Nat(step)) + 1 : Nat(0);
  return progression(input, *k, first, step, length);
}

Result<Map> narrow(const Ints& input, Int axis, Int start, Int length, const Limits& limits) {
  if (const auto error = bad_extent({length}, limits)) return refuse(*error);
  const auto k = wrap_axis(axis, input.size());
  if (!k) return refuse(k.error());
  const Nat extent = input[*k];
  const Nat first = start < 0 ? start + extent : Nat(start);
  if (first < 0 || first + length > extent) return refuse(Error::out_of_range);
  return progression(input, *k, first, 1, length);
}

Result<Map> select(const Ints& input, Int axis, Int index) {
  const auto k = wrap_axis(axis, input.size());
  if (!k) return refuse(k.error());
  const auto chosen = wrap(index, input[*k]);
  if (!chosen) return refuse(Error::out_of_range);
  return Map{erased(input, *k), [=](const Ints& at) { return inserted(at, *k, *chosen); }};
}

Result<Map> flip(const Ints& input, Int axis) {
  return wrap_axis(axis, input.size()).map([&](std::size_t k) {
    return progression(input, k, Nat(input[k]) - 1, -1, input[k]);
  });
}

Result<Ints> reshape(const Ints& input, const Ints& dims, const Limits& limits) {
  Ints known = dims;
  const std::size_t inferred = std::erase(known, -1);
  if (const auto error = bad_extent(known, limits)) return refuse(*error);
  if (inferred > 1) return refuse(Error::repeated_inferred);

  const Nat count = logical_numel(input);
  Ints target = dims;
  if (inferred == 1) {
    const Nat others = logical_numel(known);
    if (others == 0 && count == 0) return refuse(Error::ambiguous_inferred);
    if (others == 0 || count % others != 0) return refuse(Error::element_count_mismatch);
    std::ranges::replace(target, -1, Int(count / others));
  }
  if (auto checked = shape(target, limits); !checked) return checked;
  if (logical_numel(target) != count) return refuse(Error::element_count_mismatch);
  return target;
}

Result<Ints> squeeze(const Ints& input, Int axis) {
  const auto k = wrap_axis(axis, input.size());
  if (!k) return refuse(k.error());
  if (input[*k] != 1) return refuse(Error::not_unit_axis);
  return erased(input, *k);
}

Result<Ints> unsqueeze(const Ints& input, Int axis, const Limits& limits) {
  return wrap_axis(axis, input.size() + 1).and_then([&](std::size_t k) {
    return shape(inserted(input, k, 1), limits);
  });
}

}  // namespace tensorlaws::reference::maps
