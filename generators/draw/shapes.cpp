#include <algorithm>
#include <array>
#include <limits>
#include <string_view>
#include <utility>

#include <tensorlaws/reference/steps.hpp>

#include "generators/draw/draw.hpp"

namespace tensorlaws::detail {
namespace {

/// How an extent lies against the tiles and vectors of a kernel.
enum class Edge { free, multiple, beside, odd, power, mixed };

Edge some_edge(Dice& dice) {
  using enum Edge;
  return dice.pick<Edge>({free, multiple, multiple, beside, odd, power, mixed, mixed});
}

Int snapped(Dice& dice, Int extent, Edge edge) {
  using enum Edge;
  if (edge == mixed) edge = dice.pick<Edge>({free, multiple, beside, odd, power});
  if (edge == free || extent < 4) return extent;
  if (edge == odd) return extent | 1;
  if (edge == power) return Int{1} << Dice::octave_of(extent + extent / 2);
  const Int tile = Int{1} << dice.between(2, std::min<Int>(Dice::octave_of(extent), 6));
  const Int whole_tiles = (extent + tile - 1) / tile * tile;
  return edge == multiple ? whole_tiles : whole_tiles + dice.pick({-1, 1});
}

/// `rank` extents that multiply to about `cells`.
Ints split(Dice& dice, Int cells, Int rank, Edge edge) {
  Ints dims;
  const bool square = rank > 1 && dice.one_in(6);
  while (std::ssize(dims) < rank) {
    const Int left = rank - std::ssize(dims);
    const Int share = Int{1} << (Dice::octave_of(cells) + 1) / left;
    Int extent = cells;
    if (square && left == 2) {
      extent = dice.between(share * 3 / 4 + 1, share + 1);
    } else if (left > 1) {
      extent = dice.one_in(6) ? dice.between(1, 4) : dice.log_between(share / 3 + 1, share * 2);
    }
    dims.push_back(square && left == 1 ? dims.back() : snapped(dice, extent, edge));
    cells = (cells + dims.back() - 1) / dims.back();
  }
  if (!square || dice.one_in(3)) dice.shuffle(dims);
  return dims;
}

Ints near_square(Dice& dice, Int cells, Edge edge) {
  const Int side = Int{1} << (Dice::octave_of(cells) + 1) / 2;
  Ints dims(2);
  for (Int& extent : dims)
    extent = snapped(dice, dice.between(side * 3 / 4 + 1, side * 3 / 2), edge);
  return dims;
}

/// One axis holds nearly all the cells, which is how an index outgrows 8 or 16 bits.
Ints long_axis(Dice& dice, Int cells, Int rank, Edge edge) {
  Ints dims(rank, 1);
  if (rank > 1) dims[1] = dice.pick({1, 2, 2, 2, 2, 3});
  if (rank > 2 && dims[1] < 3 && dice.one_in(4)) dims[2] = 2;
  const Int past_16_bits = std::min(cells, dice.one_in(3) ? 131'072 : 65'536 + cells / 16);
  // Between 2^15 and 2^16, an index fits 16 bits only without a sign.
  const Int shorter = cells > 32'768 ? dice.between(36'000, 49'000) : cells / 2;
  dims[0] = snapped(dice, cells > 65'536 && !dice.one_in(8) ? past_16_bits : shorter, edge);
  if (dims[0] == 65'536) dims[0] += dice.between(0, 2);
  dice.shuffle(dims);
  return dims;
}

/// The conversions that models make, and that libraries therefore keep a kernel for. Each letter
/// is an axis: see `usual_extent`.
constexpr std::array<std::pair<std::string_view, std::string_view>, 25> conversions{{
    {"hc", "ch"},         {"hw", "wh"},         {"bhw", "bwh"},       {"bhw", "bwh"},
    {"hwc", "chw"},       {"hwc", "chw"},       {"nhwc", "nchw"},     {"nhc", "nch"},
    {"hed", "ehd"},       {"nhwc", "nchw"},     {"nhwc", "nchw"},     {"nhwc", "nchw"},
    {"nhed", "nehd"},     {"nhed", "nehd"},     {"nhed", "nedh"},     {"nehd", "nedh"},
    {"hwrq", "rqwh"},     {"hwrq", "hrqw"},     {"nzhwc", "nczhw"},   {"nechw", "ncehw"},
    {"nhred", "rnehd"},   {"ncrqhw", "nchrwq"}, {"nrqchw", "nchrwq"}, {"nhrwqc", "nhwrqc"},
    {"nchrwq", "nhwcrq"},
}};

/// A batch, channels, attention heads, a head's size, or the side of a square block. Any other
/// letter is a length that takes its share of the cells, and gives 0.
Int usual_extent(Dice& dice, char letter, Int block, bool tiny) {
  switch (letter) {
    case 'n':
      return dice.pick({1, 1, 2, 3});
    case 'b':
      return dice.between(2, 4);
    case 'c':
      return tiny ? dice.between(1, 4) : dice.pick({1, 2, 3, 3, 3, 3, 4, 4, 8, 16, 32, 64});
    case 'e':
      return tiny ? dice.between(1, 3) : dice.pick({2, 3, 4, 8, 12});
    case 'd':
      return tiny ? dice.pick({2, 4}) : dice.pick({8, 16, 32, 64, 64, 80, 128});
    case 'r':
    case 'q':
      return block;
    default:
      return 0;
  }
}

/// Merges or splits a few neighbouring axes: the reshapes that strides can often express.
Ints regrouped(Dice& dice, Ints dims) {
  for (Int edits = dice.between(1, 2); edits > 0 && !dims.empty(); --edits) {
    const auto axis = dims.begin() + dice.between(0, std::ssize(dims) - 1);
    if (axis + 1 != dims.end() && dice.one_in(2)) {
      *axis *= axis[1];
      dims.erase(axis + 1);
      continue;
    }
    Int part = 1;
    for (const Int prime : prime_factors(*axis)) part *= dice.one_in(2) ? prime : 1;
    *axis /= part;
    dims.insert(axis, part);
  }
  return dims;
}

}  // namespace

Ints prime_factors(Int number) {
  Ints primes;
  // An extent of an empty shape may be near 2^63, which would take seconds.
  constexpr Int greatest_tried = 1 << 12;
  for (Int prime = 2; prime <= greatest_tried && prime * prime <= number; ++prime) {
    for (; number % prime == 0; number /= prime) primes.push_back(prime);
  }
  if (number > 1) primes.push_back(number);
  return primes;
}

Int Draw::rank(Int at_least) {
  const Int low = std::max(at_least, profile().min_rank);
  const Int high = profile().max_rank;
  if (one_in(4)) return between(low, high);
  const Int usual =
      cells_ == 0 ? pick({0, 1, 1, 2, 2, 2, 3, 3, 3, 4, 4}) : pick({1, 2, 2, 2, 3, 3, 3, 4, 4, 4});
  return std::max(low, std::min(usual, high));
}

Ints Draw::fitted(Ints dims, ShapeNeeds needs) {
  if (needs.unit_axis && std::ranges::count(dims, 1) == 0) {
    if (std::ssize(dims) < profile().max_rank) {
      dims.insert(dims.begin() + between(0, std::ssize(dims)), 1);
    } else if (!dims.empty()) {
      *std::ranges::min_element(dims) = 1;
    }
  }
  for (Int& extent : dims) extent = std::min(extent, profile().max_argument);
  while (cell_count(dims) > room_) *std::ranges::max_element(dims) /= 2;
  return dims;
}

Ints Draw::tiny_shape(ShapeNeeds needs) {
  Ints dims(rank(needs.min_rank));
  const Int longest = dims.size() > 4   ? 3
                      : dims.size() > 2 ? pick({3, 5, 5})
                                        : pick({2, 3, 4, 6, 9, 12});
  const Int shortest = pick({1, 1, 2});
  for (Int& extent : dims) extent = one_in(10) ? 1 : between(shortest, longest);
  // Equal extents let a wrong permutation keep the right shape.
  if (!dims.empty() && one_in(7)) std::ranges::fill(dims, Int{dims.front()});
  return fitted(dims, needs);
}

Ints Draw::empty_shape(Int at_least) {
  Ints dims = tiny_shape({.min_rank = std::max<Int>(at_least, 1)});
  const Int widest = std::min(profile().max_argument,
                              profile().limits.extent.value_or(std::numeric_limits<Int>::max()));
  const bool huge = one_in(6);
  for (Int& extent : dims) {
    if (huge && !one_in(3)) {
      const Int power = Int{1} << pick({8, 16, 16, 31, 31, 32, 32, 62});
      extent = std::min(widest, one_in(8) ? widest : power + between(-1, 1));
    }
    if (one_in(8)) extent = 0;
  }
  dims[index(dims.size())] = 0;
  return dims;
}

Conversion Draw::conversion() {
  auto [from, to] = conversions.at(index(conversions.size()));
  if (std::ssize(from) < profile().min_rank || std::ssize(from) > profile().max_rank) {
    const Ints dims = tiny_shape();
    return {dims, permutation(dims.size())};
  }
  if (one_in(4)) std::swap(from, to);
  Conversion conversion;
  const Int block = pick({2, 2, 3, 4});
  for (const char letter : from)
    conversion.dims.push_back(usual_extent(*this, letter, block, tiny()));
  for (const char letter : to) conversion.axes.push_back(static_cast<Int>(from.find(letter)));

  const Int rest = std::max(cells_ / nonzero_product(conversion.dims), between(2, 9));
  const Int free = std::ranges::count(conversion.dims, 0);
  const Edge edge = some_edge(*this);
  const Ints lengths =
      free == 2 && one_in(2) ? near_square(*this, rest, edge) : split(*this, rest, free, edge);
  for (const Int length : lengths) *std::ranges::find(conversion.dims, 0) = length;
  conversion.dims = fitted(conversion.dims, {});
  return conversion;
}

Ints Draw::image() {
  const Edge edge = some_edge(*this);
  Ints dims{between(1, 6), snapped(*this, log_between(4, 100), edge)};
  if (one_in(3)) {
    dims.insert(dims.begin(), pick({3, 4, 8, 12, 16}));
    dims.back() = std::min(dims.back(), between(2, 20));
  } else {
    dims.push_back(pick({1, 2, 3, 3, 3, 4, 4}));
  }
  if (one_in(3)) dims.insert(dims.begin(), between(1, 2));
  const bool suits =
      std::ssize(dims) >= profile().min_rank && std::ssize(dims) <= profile().max_rank;
  return suits ? fitted(dims, {}) : tiny_shape({.min_rank = 1, .occupied = true});
}

Ints Draw::planes() {
  Ints dims{between(1, 2), pick({2, 3, 3, 4})};
  const Int axes = std::min(profile().max_rank - 2, between(1, 2));
  const Edge edge = some_edge(*this);
  for (const Int side : split(*this, cells_ / cell_count(dims) + 1, axes, edge))
    dims.push_back(side);
  const bool suits = axes > 0 && std::ssize(dims) >= profile().min_rank;
  return suits ? fitted(dims, {}) : shape();
}

Ints Draw::matrices(Int axes) {
  Ints dims(axes - 2, 1);
  if (axes > 3) dims.back() = between(1, 3);
  if (axes > 2) dims.front() = between(2, 3);
  const Int cells = tiny() ? log_between(4, 400) : cells_ / cell_count(dims) + 1;
  const Edge edge = some_edge(*this);
  for (const Int side : near_square(*this, cells, edge)) dims.push_back(side);
  return fitted(dims, {});
}

Ints Draw::sized_shape(Int at_least) {
  const Int axes = rank(std::max<Int>(at_least, 1));
  const Edge edge = some_edge(*this);
  if (one_in(cells_ > 65'536 ? 4 : 8))
    return long_axis(*this, std::max<Int>(cells_, 2), axes, edge);
  if (one_in(4)) {
    if (Ints dims = conversion().dims;
        std::ssize(dims) >= at_least && cell_count(dims) > cells_ / 2)
      return dims;
  }
  if (axes > 1 && one_in(4)) {
    // A few interleaved channels.
    const Int channels = pick({2, 3, 3, 4});
    Ints dims = split(*this, cells_ / channels + 1, axes - 1, edge);
    dims.push_back(channels);
    return dims;
  }
  return axes < 3 || !one_in(4) ? split(*this, cells_, axes, edge) : matrices(axes);
}

Ints Draw::shape(ShapeNeeds needs) {
  if (profile().max_rank == 0) return tiny_shape(needs);
  // A history makes this a small window on a large parent.
  if (cells_ > 3'600 && one_in(10)) return tiny_shape(needs);
  if (cells_ > 0) return fitted(sized_shape(needs.min_rank), needs);
  if (needs.occupied || !profile().empty_tensors || !one_in(7)) return tiny_shape(needs);
  return fitted(empty_shape(needs.min_rank), needs);
}

Ints Draw::long_shape() {
  if (tiny() || profile().max_rank == 0) return shape();

  const Int axes =
      std::max(profile().min_rank, std::min(profile().max_rank, pick({1, 2, 2, 2, 2, 3})));
  return fitted(long_axis(*this, std::max<Int>(cells_, 2), axes, some_edge(*this)), {});
}

Ints Draw::move_shape(ShapeNeeds needs) {
  Ints dims;
  switch (cells_ > 32'768 && one_in(3) ? 1 : index(12)) {
    case 0:
      dims = tiny() ? image() : conversion().dims;
      break;
    case 1:
      dims = long_shape();
      break;
    case 2:
      return tiny_shape(needs);
    case 3:
      needs.min_rank = std::max(needs.min_rank, profile().max_rank - between(0, 1));
      return shape(needs);
    case 4:
    case 5:
      if (cells_ <= 3'600) return shape(needs);
      dims = planes();
      break;
    default:
      return shape(needs);
  }
  const bool suits =
      std::ssize(dims) >= needs.min_rank && (!needs.occupied || cell_count(dims) > 0);
  return suits ? fitted(dims, needs) : shape(needs);
}

Ints Draw::shape_up_to_limit() {
  const Int most = std::min(scope_.max_cells, profile().limits.elements.value_or(scope_.max_cells));
  if (profile().max_rank == 0 || !one_in(200)) return shape();
  return equal_count({most});
}

Ints Draw::equal_count(const Ints& dims) {
  const Int count = cell_count(dims);
  if (count == 0) return one_in(4) ? permuted(dims, permutation(dims.size())) : empty_shape(1);

  Ints target = dims;
  switch (index(8)) {
    case 0:
      shuffle(target);
      break;
    case 1:
      std::erase(target, 1);
      if (one_in(2)) target.insert(target.begin() + between(0, std::ssize(target)), 1);
      break;
    case 2:
    case 3:
    case 4:
      target = regrouped(*this, dims);
      break;
    default:
      target.assign(rank(count > 1 ? 1 : 0), 1);
      for (const Int prime : prime_factors(count)) target[index(target.size())] *= prime;
  }
  while (std::ssize(target) > std::max<Int>(profile().max_rank, 1)) {
    target[target.size() - 2] *= target.back();
    target.pop_back();
  }
  while (std::ssize(target) < profile().min_rank) target.push_back(1);
  return target;
}

Ints Draw::squashed(Ints dims) {
  if (dims.empty()) return dims;
  if (one_in(3)) {
    dims.erase(dims.begin(), dims.begin() + between(0, std::ssize(dims) - profile().min_rank));
  } else {
    dims[index(dims.size())] = 1;
  }
  const std::size_t odds = pick<std::size_t>({1, 4, 4, 8, 8});
  for (Int& extent : dims) {
    if (one_in(odds)) extent = 1;
  }
  // Without its zeros, an empty shape may be huge.
  while (cell_count(dims) > room_) *std::ranges::max_element(dims) = 1;
  return dims;
}

}  // namespace tensorlaws::detail
