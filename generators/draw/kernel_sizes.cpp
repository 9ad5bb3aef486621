#include "generators/draw/kernel_sizes.hpp"

#include <algorithm>
#include <array>
#include <functional>

#include <tensorlaws/reference/steps.hpp>

#include "generators/draw/draw.hpp"

namespace tensorlaws::detail {
namespace {

struct ScaleLimits {
  Int extent;
  Int product;
};

/// By `KernelSizes::Scale`.
constexpr std::array<ScaleLimits, 5> scale_limits{
    {{5, 1 << 10}, {70, 1 << 12}, {600, 1 << 15}, {9'000, 1 << 19}, {2, 1 << 18}}};

/// At or beside a multiple of some tile, and at most a little past `most`.
Int tile_edge(Dice& dice, Int most) {
  const Int about = dice.log_between(4, most);
  const Int power = Int{1} << Dice::octave_of(about);
  const Int tile = std::max<Int>(power >> dice.between(1, 3), 2);
  switch (dice.index(10)) {
    case 0:
    case 1:
    case 2:
      return power;
    case 3:
    case 4:
      return power + dice.pick({-1, 1, 1, 2});
    case 5:
    case 6:
      return about / tile * tile;
    case 7:
      return about / tile * tile + dice.pick({-1, 1});
    default:
      return about;
  }
}

/// Whole rows in any order, each filled from its start. The first may be part full already.
Ints along_rows(Draw& draw, Int extent, Int count, Int row) {
  Int used = draw.one_in(2) ? 0 : draw.between(0, row - 1);
  if (used + count > extent) used = 0;
  const Ints rows = draw.indices(extent / row, (used + count + row - 1) / row, Use::write);
  Ints list;
  for (Int at = used; at < used + count; ++at) list.push_back(rows[at / row] * row + at % row);
  return list;
}

}  // namespace

KernelSizes::Scale KernelSizes::some_scale(Dice& dice, Mix mix) {
  if (mix == Mix::tiny) return Scale::tiny;
  // By `Scale`, the percentage of cases that are of it or of an earlier one.
  constexpr std::array<std::size_t, 5> full{22, 62, 91, 96, 100}, light{25, 83, 98, 99, 100};
  const auto& shares = mix == Mix::full ? full : light;
  return static_cast<Scale>(std::ranges::upper_bound(shares, dice.index(100)) - shares.begin());
}

KernelSizes::KernelSizes(std::uint64_t seed, Scale scale, Int count, Int cuts) : dice_(seed) {
  const auto [longest, product] = scale_limits.at(static_cast<std::size_t>(scale));
  room_ = 4 * product;
  // Where there are many extents, no one tensor has them all.
  Int left = (product << 2 * std::clamp<Int>(count - 3, 0, 2)) >> std::min<Int>(2 * cuts, 40);
  while (std::ssize(planned_) < count) {
    const Int most = std::min(longest, left);
    Int extent =
        dice_.between(1, std::min(dice_.pick({3, 5, 5}), std::max<Int>(most, cuts > 8 ? 1 : 2)));
    if (most > 5 && !dice_.one_in(4)) extent = tile_edge(dice_, most);
    if (!planned_.empty() && planned_.back() <= left && dice_.one_in(12)) extent = planned_.back();
    planned_.push_back(extent);
    left /= extent;
  }
  if (scale == Scale::one_long_axis && count > 0 && cuts < 3)
    planned_[0] = 65'536 + dice_.pick({0, 1, 1, dice_.between(2, 300)});
  dice_.shuffle(planned_);
}

Int KernelSizes::next() {
  if (planned_.empty()) return dice_.between(1, 5);
  const Int extent = planned_.back();
  planned_.pop_back();
  return extent;
}

Int KernelSizes::extent(Int least, Int most, Int unit) {
  const Int planned = next();
  if (least == 0 && dice_.one_in(8)) return 0;
  const Int units = planned <= 5 ? planned : (planned - 1) / unit + 1;
  const Int low = least / unit, high = most / unit;
  if (units > high) return unit * (dice_.one_in(2) ? high : dice_.between(low, high));
  return unit * (units >= low ? units : low + std::min(units - 1, high - low));
}

Int KernelSizes::integer(Int low, Int high) {
  const std::uint64_t span = static_cast<std::uint64_t>(high) - static_cast<std::uint64_t>(low);
  if (span >> 62 != 0) return std::clamp(static_cast<Int>(dice_.bits()), low, high);
  const Scope scope;
  Draw draw(dice_.bits(), scope, 0);
  return span < 8 ? draw.between(low, high) : low + draw.position(static_cast<Int>(span) + 1);
}

Ints KernelSizes::lengths(Int count, const LengthOptions& range) {
  const Int longest =
      std::max<Int>(extent(std::max<Int>(range.min, 1), std::max<Int>(range.max, 1), 1), 2);
  const auto any = [&] {
    return longest > 5 && dice_.one_in(2) ? tile_edge(dice_, longest) : dice_.between(1, longest);
  };
  Ints list(count, longest);
  if (count == 0) return list;
  const auto one = [&]() -> Int& { return list[integer(0, count - 1)]; };
  const Int other = any();
  switch (dice_.index(10)) {
    case 0:
      break;
    case 1:
      one() = other;
      break;
    case 2: {  // Unequal, but with the sum of equal ones.
      const Int moved = dice_.between(1, longest - 1);
      one() -= moved;
      one() += moved;
      break;
    }
    case 3:
    case 4: {  // As when most sequences take one step, and one is new.
      const Int most = dice_.pick({1, 1, 3});
      std::ranges::generate(list, [&] { return dice_.between(1, most); });
      if (!dice_.one_in(5)) one() = longest;
      break;
    }
    default:
      std::ranges::generate(list, any);
      one() = longest;
      if (dice_.one_in(4)) std::ranges::sort(list);
      if (dice_.one_in(2)) std::ranges::reverse(list);
  }
  if (dice_.one_in(3)) {
    const Scope scope;
    const Mask empty = Draw(dice_.bits(), scope, 0).mask(count);
    for (Int i = 0; i < count; ++i) list[i] *= empty[i];
  }
  for (Int& length : list) length = std::clamp(length, range.min, range.max);
  return list;
}

Ints kernel_indices(std::uint64_t seed, const Ints& dims, Int extent, Int row,
                    const IndexOptions& options) {
  const Scope scope;
  Draw draw(seed, scope, 0);
  const Int count = cell_count(dims);
  if (count == 0) return {};
  Ints list;
  if (row > 1 && count <= extent && draw.one_in(4)) {
    list = along_rows(draw, extent, count, row);
  } else if (!options.distinct && dims.size() > 1 && count < 5'000 && draw.one_in(3)) {
    list = draw.indices(extent, dims, draw.one_in(3) ? 0 : dims.size() - 1, Use::read);
  } else {
    list = draw.indices(extent, count, options.distinct ? Use::write : Use::read);
  }
  const auto some_entries = [&](const std::function<void(Int&)>& change) {
    Mask chosen = draw.mask(count);
    // A batch is padded at its end.
    if (draw.one_in(4)) std::ranges::sort(chosen);
    for (Int i = 0; i < count; ++i) {
      if (chosen[i] != 0) change(list[i]);
    }
  };
  if (options.negative && draw.one_in(2)) some_entries([&](Int& entry) { entry -= extent; });
  if (options.skip && draw.one_in(2)) some_entries([&](Int& entry) { entry = *options.skip; });
  return list;
}

}  // namespace tensorlaws::detail
