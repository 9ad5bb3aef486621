#include "generators/draw/draw.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <numeric>

#include <tensorlaws/reference/steps.hpp>

namespace tensorlaws::detail {
namespace {

/// Of 1,000 cases, how many pass a tile, reach a library's fast paths, and pass 2^16 cells.
struct Shares {
  std::size_t tiled;
  std::size_t medium;
  std::size_t large;
};

Int some_size(Dice dice, SizeMix sizes, Int max_cells) {
  constexpr std::array<Shares, 6> by_mix{
      {{100, 2, 0}, {250, 12, 2}, {480, 50, 9}, {450, 200, 28}, {200, 60, 60}, {380, 304, 16}}};
  const auto [tiled, medium, large] = by_mix.at(static_cast<std::size_t>(sizes));
  const std::size_t roll = dice.index(1000);
  if (roll < large) {
    const Int most = std::max<Int>(500'000, max_cells / 2);
    return dice.one_in(4) ? dice.log_between(131'072, most) : dice.between(65'537, 100'000);
  }
  if (roll < large + medium) return dice.log_between(3'600, dice.one_in(3) ? 65'536 : 20'000);
  return roll < large + medium + tiled ? dice.log_between(24, 3'600) : 0;
}

}  // namespace

Draw::Draw(std::uint64_t seed, int size, const Scope& scope, SizeMix sizes)
    : Draw(seed, scope, size < 10 ? 0 : some_size(Dice(~seed), sizes, scope.max_cells)) {}

Draw::Draw(std::uint64_t seed, const Scope& scope, Int cells)
    : Dice(seed),
      scope_(scope),
      cells_(std::min(cells, scope.max_cells)),
      room_(std::min(scope.max_cells, cells_ * (cells_ > 3'600 ? 5 : 6) + 1'500)) {}

Int Draw::repeats(Int most) { return cells_ > 1'000 ? 1 : between(1, most); }

F32 Draw::value() {
  if (one_in(6)) return static_cast<float>(between(-2, 9));
  return one_in(2) ? special_value(bits()) : normal_value(bits());
}

F32 Draw::constant() { return one_in(3) ? F32(one_in(2) ? 0.f : -0.f) : value(); }

Values Draw::values(const Ints& dims) {
  using enum Recipe::Pattern;
  // Mostly a different value in every cell. The rest tempt shortcuts for uniform or sparse data.
  const auto pattern = one_in(12) ? pick<Recipe::Pattern>({zeros, constant, special, special})
                                  : pick<Recipe::Pattern>({mixed, mixed, mixed, normal, counting});
  auto seed = static_cast<std::uint32_t>(bits());
  if (pattern == constant) seed = value().bits();
  if (pattern == counting) seed %= 1'000'000;
  return Recipe{pattern, cell_count(dims), seed};
}

Ints Draw::permutation(std::size_t rank) {
  Ints axes = identity(rank);
  if (rank < 2 || one_in(25)) return axes;
  // Libraries keep fast paths for these, and at high ranks a shuffle would seldom find them.
  const auto first = axes.begin() + (rank > 2 ? between(0, 1) : 0);
  switch (index(rank > 3 ? 12 : 30)) {
    case 0:
      std::swap(axes[rank - 1], axes[rank - 2]);
      break;
    case 1:
      std::rotate(first, first + 1, axes.end());
      break;
    case 2:
      std::rotate(first, axes.end() - 1, axes.end());
      break;
    case 3:
      std::reverse(first, axes.end());
      break;
    case 4: {
      const std::size_t k = index(rank - 1);
      std::swap(axes[k], axes[k + 1]);
      break;
    }
    default:
      while (std::ranges::is_sorted(axes)) shuffle(axes);
  }
  return axes;
}

Int Draw::position(Int count) {
  switch (index(8)) {
    case 0:
      return 0;
    case 1:
    case 2:
      return count - 1;
    case 3: {
      const Int power = Int{1} << between(octave_of(count) / 2, octave_of(count));
      return std::clamp<Int>(power + between(-1, 1), 0, count - 1);
    }
    default:
      return between(0, count - 1);
  }
}

Ints Draw::coordinate(const Ints& dims) {
  Ints at;
  for (const Int extent : dims) at.push_back(position(extent));
  return at;
}

Int Draw::flat_position(const Ints& dims) {
  return one_in(2) ? position(cell_count(dims)) : flat_index(dims, coordinate(dims));
}

std::uint32_t Draw::raw_index(Int count) {
  const auto capacity = static_cast<Int>(std::bit_ceil(static_cast<std::uint64_t>(count)));
  const Int stored = pick({position(capacity), position(std::max<Int>(count, 1)), count});
  const Int laps = pick({0, 0, 0, 1, 2, -1, (Int{1} << 31) / capacity, between(0, 0xffff'ffff)});
  return static_cast<std::uint32_t>(static_cast<std::uint64_t>(laps) * capacity + stored);
}

Int Draw::spelled(Int position, Int count) {
  const bool from_end = profile().negative_positions && position < count && one_in(4);
  return from_end ? position - count : position;
}

Ints Draw::spelled(Ints coordinate, const Ints& dims) {
  if (one_in(2)) return coordinate;
  for (std::size_t k = 0; k < dims.size(); ++k) coordinate[k] = spelled(coordinate[k], dims[k]);
  return coordinate;
}

std::size_t Draw::axis(const Ints& dims) {
  const bool large_planes =
      dims.size() > 2 && cell_count(dims) > 3'600 && stride_of(dims, 1) > 1'000;
  if (large_planes && one_in(3)) return 1;
  if (one_in(4)) return std::ranges::max_element(dims) - dims.begin();
  return one_in(4) ? dims.size() - 1 : index(dims.size());
}

Int Draw::extreme(bool negative) {
  constexpr Int most = std::numeric_limits<Int>::max();
  const Int power = Int{1} << pick({15, 16, 31, 31, 31, 31, 32, 32, 62});
  const Int size = one_in(3) ? most - pick({0, 0, 1, 2}) : power + pick({-1, -1, -1, 0, 1, 2});
  const Int number = negative ? -size - between(0, 1) : size;
  return std::clamp(number, profile().min_argument, profile().max_argument);
}

std::optional<std::size_t> axis_among(Int axis, std::size_t rank) {
  const auto count = static_cast<Int>(rank);
  if (axis < -count || axis >= count) return std::nullopt;
  return axis < 0 ? axis + count : axis;
}

Ints with_extent(Ints dims, std::size_t axis, Int extent) {
  dims[axis] = extent;
  return dims;
}

Int cells_across(const Ints& dims, std::size_t axis) {
  return cell_count(with_extent(dims, axis, 1));
}

Int stride_of(const Ints& dims, std::size_t axis) {
  return cell_count(Ints(dims.begin() + static_cast<std::ptrdiff_t>(axis) + 1, dims.end()));
}

Ints identity(std::size_t rank) {
  Ints axes(rank);
  std::iota(axes.begin(), axes.end(), 0);
  return axes;
}

Ints permuted(const Ints& list, const Ints& axes) {
  Ints result;
  for (const Int axis : axes) result.push_back(list[axis]);
  return result;
}

Ints inverse(const Ints& axes) {
  Ints undo(axes.size());
  for (Int k = 0; k < std::ssize(axes); ++k) undo[axes[k]] = k;
  return undo;
}

}  // namespace tensorlaws::detail
