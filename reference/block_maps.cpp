// The maps that cut, join, repeat and shift whole blocks.

#include <algorithm>
#include <limits>
#include <vector>

#include <tensorlaws/reference/maps.hpp>

#include "positions.hpp"

namespace tensorlaws::reference::maps {
namespace {

using Nats = std::vector<Nat>;

/// Computed extents as a shape. One past `int64` is too large under any limits.
Result<Ints> shape_of(const Nats& extents, const Limits& limits) {
  Ints dims;
  for (const Nat& extent : extents) {
    if (extent > std::numeric_limits<Int>::max()) return refuse(Error::extent_too_large);
    dims.push_back(Int(extent));
  }
  return shape(dims, limits);
}

Result<Ints> with_extent(const Ints& dims, std::size_t k, const Nat& extent, const Limits& limits) {
  Nats extents(dims.begin(), dims.end());
  extents[k] = extent;
  return shape_of(extents, limits);
}

/// Where each of consecutive runs starts, and last where they all end.
Nats starts_of(const Ints& lengths) {
  Nats starts{0};
  for (const Int length : lengths) starts.push_back(starts.back() + length);
  return starts;
}

std::size_t run_holding(const Nats& starts, const Nat& position) {
  return std::size_t(std::ranges::upper_bound(starts, position) - starts.begin() - 1);
}

/// From 0 to `n - 1`, whatever the sign of `p`.
Nat modulo(const Nat& p, const Nat& n) { return (p % n + n) % n; }

/// The position that a pad reads for `p`, which counts from the first of `n` cells.
std::optional<Int> padded(Int p, Int n, PadMode mode) {
  if (p >= 0 && p < n) return p;
  if (mode == PadMode::constant) return std::nullopt;
  if (mode == PadMode::wrap) return Int(modulo(p, n));
  if (mode == PadMode::edge || n == 1) return std::clamp<Int>(p, 0, n - 1);
  const Nat period = 2 * Nat(n) - 2;
  const Nat q = modulo(p, period);
  return Int(std::min(q, period - q));
}

}  // namespace

Result<std::vector<Map>> split(const Ints& input, Int axis, const Ints& sizes,
                               const Limits& limits) {
  if (const auto error = bad_extent(sizes, limits)) return refuse(*error);
  const auto k = wrap_axis(axis, input.size());
  if (!k) return refuse(k.error());
  const Nats starts = starts_of(sizes);
  if (sizes.empty() || starts.back() != input[*k]) return refuse(Error::sizes_mismatch);

  std::vector<Map> pieces;
  pieces.reserve(sizes.size());
  for (std::size_t i = 0; i < sizes.size(); ++i)
    pieces.push_back(narrow(input, axis, Int(starts[i]), sizes[i]).value());
  return pieces;
}

Result<Mix> concat(const std::vector<Ints>& inputs, Int axis, const Limits& limits) {
  const Ints& first = inputs.at(0);
  const auto k = wrap_axis(axis, first.size());
  if (!k) return refuse(k.error());
  Ints lengths;
  for (const Ints& input : inputs) {
    if (input.size() != first.size() || erased(input, *k) != erased(first, *k))
      return refuse(Error::shape_mismatch);
    lengths.push_back(input[*k]);
  }
  const Nats starts = starts_of(lengths);
  const auto dims = with_extent(first, *k, starts.back(), limits);
  if (!dims) return refuse(dims.error());

  return Mix{*dims, [=](const Ints& at) {
               const std::size_t input = run_holding(starts, at[*k]);
               return Cell{input, replaced(at, *k, at[*k] - starts[input])};
             }};
}

Result<Mix> stack(const std::vector<Ints>& inputs, Int axis, const Limits& limits) {
  const Ints& first = inputs.at(0);
  const auto k = wrap_axis(axis, first.size() + 1);
  if (!k) return refuse(k.error());
  if (std::ranges::count(inputs, first) != std::ssize(inputs)) return refuse(Error::shape_mismatch);
  const auto dims = shape(inserted(first, *k, std::ssize(inputs)), limits);
  if (!dims) return refuse(dims.error());
  return Mix{*dims, [=](const Ints& at) { return Cell{std::size_t(at[*k]), erased(at, *k)}; }};
}

Result<Mix> pad(const Ints& input, const Ints& before, const Ints& after, PadMode mode,
                const Limits& limits) {
  Ints widths = before;
  widths.insert(widths.end(), after.begin(), after.end());
  if (const auto error = bad_extent(widths, limits)) return refuse(*error);
  if (before.size() != input.size() || after.size() != input.size())
    return refuse(Error::axes_length_mismatch);
  Nats extents;
  for (std::size_t k = 0; k < input.size(); ++k) {
    extents.push_back(Nat(before[k]) + input[k] + after[k]);
    if (mode != PadMode::constant && input[k] == 0 && extents[k] > 0)
      return refuse(Error::nothing_to_pad_from);
  }
  const auto dims = shape_of(extents, limits);
  if (!dims) return refuse(dims.error());

  return Mix{*dims, [=](Ints at) -> std::optional<Cell> {
               for (std::size_t k = 0; k < at.size(); ++k) {
                 const auto position = padded(at[k] - before[k], input[k], mode);
                 if (!position) return std::nullopt;
                 at[k] = *position;
               }
               return Cell{0, std::move(at)};
             }};
}

Result<Map> tile(const Ints& input, const Ints& counts, const Limits& limits) {
  if (const auto error = bad_extent(counts, limits)) return refuse(*error);
  if (counts.size() != input.size()) return refuse(Error::axes_length_mismatch);
  Nats extents;
  for (std::size_t k = 0; k < input.size(); ++k) extents.push_back(Nat(input[k]) * counts[k]);
  const auto dims = shape_of(extents, limits);
  if (!dims) return refuse(dims.error());

  return Map{*dims, [=](Ints at) {
               for (std::size_t k = 0; k < at.size(); ++k) at[k] %= input[k];
               return at;
             }};
}

Result<Map> repeat(const Ints& input, Int axis, const Ints& counts, const Limits& limits) {
  if (const auto error = bad_extent(counts, limits)) return refuse(*error);
  const auto k = wrap_axis(axis, input.size());
  if (!k) return refuse(k.error());
  const bool single = counts.size() == 1;
  if (!single && std::ssize(counts) != input[*k]) return refuse(Error::sizes_mismatch);
  const Nats starts = starts_of(counts);
  const auto dims = with_extent(input, *k, starts.back() * (single ? input[*k] : 1), limits);
  if (!dims) return refuse(dims.error());

  return Map{*dims, [=](const Ints& at) {
               return replaced(at, *k,
                               single ? at[*k] / counts[0] : Int(run_holding(starts, at[*k])));
             }};
}

Result<Map> roll(const Ints& input, Int axis, Int shift) {
  return wrap_axis(axis, input.size()).map([&](std::size_t k) {
    return Map{input, [=](const Ints& at) {
                 return replaced(at, k, modulo(Nat(at[k]) - shift, input[k]));
               }};
  });
}

Result<Mix> triangle(const Ints& input, bool upper, Int diagonal) {
  if (input.size() < 2) return refuse(Error::axis_out_of_bounds);
  return Mix{input, [=](const Ints& at) -> std::optional<Cell> {
               const Int row = at[at.size() - 2], column = at.back();
               if (upper ? column - row < diagonal : column - row > diagonal) return std::nullopt;
               return Cell{0, at};
             }};
}

}  // namespace tensorlaws::reference::maps
