#include "generators/draw/bad_extents.hpp"

#include <algorithm>
#include <limits>

#include <tensorlaws/reference/steps.hpp>

namespace tensorlaws::detail {
namespace {

using Word = std::uint64_t;

// An argument may already be extreme, so the arithmetic on it wraps.
Int plus(Int a, Int b) { return static_cast<Int>(static_cast<Word>(a) + static_cast<Word>(b)); }
Int times(Int a, Int b) { return static_cast<Int>(static_cast<Word>(a) * static_cast<Word>(b)); }

Int& any_of(Dice& dice, Ints& dims) {
  if (dims.empty()) dims.push_back(1);
  return dims[dice.index(dims.size())];
}

void insert_anywhere(Dice& dice, Ints& dims, Int extent) {
  dims.insert(dims.begin() + dice.between(0, std::ssize(dims)), extent);
}

/// Modulo 2^64, by Newton's iteration.
Word inverse_of_odd(Word odd) {
  Word inverse = odd;
  for (int round = 0; round < 5; ++round) inverse *= 2 - odd * inverse;
  return inverse;
}

/// Extents whose product is not `count`, but equals it in `width` bits.
Ints wrapping_to(Dice& dice, Int count, int width) {
  const Word mask = width == 64 ? ~Word{0} : (Word{1} << width) - 1;
  if (count == 0) {
    Ints dims(dice.between(width / 32 + 1, 4), 1);
    for (int bit = 0; bit < width; ++bit) dims[bit % dims.size()] *= 2;
    return dims;
  }
  // An even extent shifts the high bits of another out of the word.
  const int twos = std::countr_zero(static_cast<Word>(count));
  if (twos > width / 64 && twos < 32 && dice.one_in(2)) {
    const Int shift = dice.between(1 + width / 64, twos);
    return {Int{1} << shift, (count >> shift) + (Int{1} << (width - shift))};
  }
  while (true) {
    const Word odd = dice.log_between(3, dice.pick({15, 65'535, 0x7fff'ffff})) | 1;
    const auto other = static_cast<Int>(count * inverse_of_odd(odd) & mask);
    if (other >= 0 && count % odd != 0) return {static_cast<Int>(odd), other};
  }
}

Ints wrapping_to(Dice& dice, Int count) {
  Ints dims = wrapping_to(dice, count, dice.pick<int>({32, 64}));
  if (dice.one_in(4)) dims.push_back(1);
  dice.shuffle(dims);
  return dims;
}

Int negative_extent(Dice& dice, Int extent) {
  return dice.pick({-1, -2, -2, -3, times(extent, -1), plus(extent, -(Int{1} << 32)),
                    std::numeric_limits<std::int32_t>::min(), std::numeric_limits<Int>::min()});
}

}  // namespace

Int plus_a_wrap(Dice& dice, Int number) {
  const Int wrap = Int{1} << dice.pick({8, 16, 31, 32, 32, 32, 32, 33, 61, 62, 63});
  return plus(number, times(wrap, dice.pick({1, 1, -1})));
}

void spoil_shape(Draw& draw, Ints& dims) {
  const Limits& limits = draw.profile().limits;
  Int& extent = any_of(draw, dims);
  switch (draw.index(limits == no_limits ? 3 : 8)) {
    case 0:
      extent = negative_extent(draw, extent);
      break;
    case 1: {  // The product hides the sign: it is 0, or positive again.
      extent = negative_extent(draw, extent);
      if (dims.size() < 2) insert_anywhere(draw, dims, 1);
      Int& other = dims[dims[0] < 0 ? 1 : 0];
      other = draw.one_in(2) ? 0 : times(other, -1);
      break;
    }
    case 2:
      for (Int& each : dims) each = times(each, -1);
      break;
    case 3:
      extent =
          draw.pick({Int{1} << 32, plus(extent, Int{1} << 32), std::numeric_limits<Int>::max()});
      break;
    case 4:
      while (std::ssize(dims) <= limits.rank.value_or(0)) insert_anywhere(draw, dims, 1);
      break;
    case 5:  // Just past the limit.
      dims = {draw.pick({1, 2, 3, 1024, 65'536})};
      insert_anywhere(draw, dims, limits.elements.value_or(0) / dims[0] + 1);
      break;
    default:
      dims = wrapping_to(draw, draw.one_in(3) ? 0 : std::min<Int>(cell_count(dims), 1 << 20));
  }
}

void spoil_count(Draw& draw, Ints& dims, Int count) {
  Int& extent = any_of(draw, dims);
  switch (draw.index(10)) {
    case 0:
    case 1:
      extent = plus(extent, extent == 0 ? 1 : draw.pick({-1, 1}));
      break;
    case 2:
      extent = draw.pick({0, extent / 2, times(extent, 2)});
      break;
    case 3:
      dims = {std::max<Int>(count + draw.pick({-1, 1}), 1)};
      break;
    case 4:
      dims.resize(draw.index(dims.size()));
      break;
    case 5:
      extent = plus_a_wrap(draw, extent);
      break;
    case 6:  // A check that takes 0 for "keep this extent", or leaves it out of the product.
      if (std::ranges::count(dims, 0) == 0) insert_anywhere(draw, dims, 0);
      if (count == 0) std::ranges::replace(dims, 0, 1);
      break;
    default:
      dims = wrapping_to(draw, count);
  }
}

void spoil_inference(Draw& draw, Ints& dims, Int count) {
  switch (draw.index(5)) {
    case 0:
      any_of(draw, dims) = -1;
      insert_anywhere(draw, dims, -1);
      return;
    case 1:
      any_of(draw, dims) = 0;
      break;
    case 2: {  // The others' product wraps to 0, or to a divisor.
      const Int divisor = draw.pick({0, 1, count});
      dims = wrapping_to(draw, divisor);
      break;
    }
    case 3:
      dims = {draw.pick({2, 3, count + 1, count * 2, std::max<Int>(count - 1, 2)})};
      break;
    default:
      spoil_count(draw, dims, count);
      if (dims.size() > 1) dims.pop_back();
  }
  insert_anywhere(draw, dims, -1);
}

void spoil_broadcast(Draw& draw, Ints& dims, const Ints& input) {
  Int& extent = any_of(draw, dims);
  switch (draw.index(7)) {
    case 0:  // Broadcasting the other way.
      extent = 1;
      break;
    case 1:  // Tiling, or cropping.
      extent = draw.pick({times(extent, 2), plus(extent, 1), extent / 2});
      break;
    case 2:
      extent = extent == 0 ? draw.between(1, 2) : 0;
      break;
    case 3:
      dims = input;
      if (!dims.empty()) dims.erase(draw.one_in(3) ? dims.end() - 1 : dims.begin());
      break;
    case 4:  // Aligned from the left.
      dims = input;
      dims.push_back(draw.between(1, 3));
      break;
    case 5:
      draw.shuffle(dims);
      break;
    default:
      extent = plus_a_wrap(draw, extent);
  }
}

}  // namespace tensorlaws::detail
