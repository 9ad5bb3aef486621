// Index lists, masks and partitions. Libraries look for a pattern in these and take a shortcut, so
// most have a pattern, and many just miss it.

#include <algorithm>
#include <numeric>

#include <tensorlaws/reference/steps.hpp>

#include "generators/draw/draw.hpp"

namespace tensorlaws::detail {
namespace {

/// `count` different positions, in rising order.
Ints rising(Draw& draw, Int extent, Int count) {
  Ints list(count);
  const Int widest = extent / count;
  if (!draw.one_in(3)) {
    const Int step = draw.one_in(2) ? std::min(widest, draw.pick({2, 2, 3, widest})) : 1;
    const Int first = draw.position(extent - (count - 1) * step);
    for (Int i = 0; i < count; ++i) list[i] = first + i * step;
  } else if (widest > 3) {
    for (Int i = 0; i < count; ++i) list[i] = i * widest + draw.between(0, widest - 1);
    if (draw.one_in(2)) list.back() = extent - 1;
  } else {
    list = identity(extent);
    draw.shuffle(list);
    list.resize(count);
    std::ranges::sort(list);
  }
  return list;
}

Ints distinct(Draw& draw, Int extent, Int count) {
  Ints list = rising(draw, extent, count);
  switch (draw.index(8)) {
    case 0:
    case 1:
    case 2:
      draw.shuffle(list);
      return list;
    case 3:
      std::ranges::reverse(list);
      break;
    case 4:
      std::ranges::rotate(list, list.begin() + draw.position(count));
      break;
    default:
      break;
  }
  if (count > 1 && draw.one_in(3)) {
    const Int place = draw.position(count - 1);
    std::swap(list[place], list[draw.one_in(2) ? place + 1 : draw.position(count)]);
  }
  return list;
}

/// Runs of equal or of consecutive positions.
Ints runs(Draw& draw, Int extent, Int count) {
  const Int step = draw.pick({0, 1, 1, -1});
  const Int usual = draw.one_in(4) ? count : draw.log_between(2, std::min<Int>(count, 70));
  const bool even = draw.one_in(2);
  Ints list;
  while (std::ssize(list) < count) {
    Int entry = draw.position(extent);
    for (Int left = even ? usual : draw.between(1, usual); left > 0; --left) {
      list.push_back(entry);
      entry = entry + step < 0 ? extent - 1 : (entry + step) % extent;
    }
  }
  list.resize(count);
  return list;
}

Ints noise(Draw& draw, Int extent, Int count) {
  Ints list(count);
  for (Int& entry : list) entry = count < 9 ? draw.position(extent) : draw.between(0, extent - 1);
  if (draw.one_in(4)) std::ranges::sort(list);
  return list;
}

}  // namespace

Ints Draw::indices(Int extent, Int count, Use use) {
  if (count == 0) return {};
  if (use == Use::write) return distinct(*this, extent, count);
  const auto pattern = count <= extent && one_in(2) ? distinct : one_in(2) ? runs : noise;
  Ints list = pattern(*this, extent, count);
  if (one_in(4)) {
    const Int place = position(count);
    list[place] = place > 0 && one_in(2) ? list[place - 1] : position(extent);
  }
  return list;
}

Ints Draw::indices(Int extent, const Ints& dims, std::size_t axis, Use use) {
  Ints all(cell_count(dims));
  if (all.empty()) return all;
  const Int length = dims[axis];
  const Int stride = stride_of(dims, axis);
  const Int lines = std::ssize(all) / length;
  // Lines that are all alike, or all but one, tempt an `index_select`.
  const bool alike = one_in(3);
  const Int odd_line = one_in(2) ? position(lines) : lines;
  const Ints usual = indices(extent, length, use);
  for (Int line = 0; line < lines; ++line) {
    const Ints list = alike && line != odd_line ? usual : indices(extent, length, use);
    const Int first = line / stride * stride * length + line % stride;
    for (Int i = 0; i < length; ++i) all[first + i * stride] = list[i];
  }
  return all;
}

bool Draw::may_count_from_the_end(Int count) const {
  return profile().negative_positions && profile().negative_indices &&
         profile().min_argument <= -count;
}

Ints Draw::spelled_indices(Ints indices, Int extent) {
  if (!may_count_from_the_end(extent) || indices.empty() || !one_in(3)) return indices;
  if (one_in(3)) {
    indices[position(std::ssize(indices))] -= extent;
    return indices;
  }
  const auto odds = pick<std::size_t>({1, 2, 2, 4});
  for (Int& entry : indices) entry -= one_in(odds) ? extent : 0;
  return indices;
}

Mask Draw::mask(Int count) {
  const bool ground = one_in(2);
  Mask entries(count, ground ? 1 : 0);
  if (count == 0) return entries;
  const auto turn = [&](Int first, Int length) {
    std::fill_n(entries.begin() + first, std::min(length, count - first), ground ? 0 : 1);
  };
  switch (index(11)) {
    case 0:
      return entries;
    case 1:
      turn(position(count), 1);
      return entries;
    case 2: {
      const Int first = position(count);
      turn(first, one_in(2) ? count : between(1, count - first));
      break;
    }
    case 3:
    case 4:
    case 5: {
      const Int usual = Int{1} << between(0, std::min<Int>(octave_of(count), 8));
      const bool even = one_in(2);
      const auto run = [&] { return even ? usual : between(1, 2 * usual); };
      for (Int first = run(); first < count;) {
        const Int length = run();
        turn(first, length);
        first += length + run();
      }
      break;
    }
    case 6: {  // What a slice would pick, or would leave.
      const Int step = pick({2, 2, 3, 4});
      for (Int i = between(0, step - 1); i < count; i += step) turn(i, 1);
      break;
    }
    default: {
      const auto odds = pick<std::size_t>({2, 2, 2, 4, count > 32 ? 32U : 2U});
      for (Int i = 0; i < count; ++i) turn(i, one_in(odds) ? 1 : 0);
    }
  }
  if (one_in(4)) entries[position(count)] ^= 1;
  return entries;
}

Int Draw::several(Int most) {
  if (most < 7 || !one_in(4))
    return std::clamp<Int>(most, 1, pick({1, 2, 2, 2, 2, 3, 3, 3, 4, 4, 5, 6}));
  const Int power = Int{1} << between(3, std::min<Int>(octave_of(most + 1), 8));
  return std::min(most, power + pick({-1, 0, 1, 1, 2, between(0, power / 2)}));
}

void Draw::unbalance(Ints& sizes) {
  const std::size_t from = index(sizes.size());
  const std::size_t to = index(sizes.size());
  if (sizes[from] <= (profile().empty_tensors ? 0 : 1)) return;
  --sizes[from];
  ++sizes[to];
}

Ints Draw::partition(Int extent) {
  const bool with_zeros = extent == 0 || (profile().empty_tensors && one_in(5));
  Int count = several(with_zeros ? 300 : extent);
  if (extent > 1 && one_in(3)) {
    // Pieces that could all be equal.
    count = 1;
    for (const Int prime : prime_factors(extent))
      count *= count * prime <= 300 && !one_in(3) ? prime : 1;
    Ints sizes(count, extent / count);
    if (!one_in(3)) unbalance(sizes);
    return sizes;
  }
  Ints sizes(count, extent / count);
  switch (index(4)) {
    case 0:  // As even as can be.
      std::for_each_n(sizes.begin(), extent % count, [](Int& size) { ++size; });
      return sizes;
    case 1:  // Even but for one.
      sizes[one_in(2) ? count - 1 : position(count)] += extent % count;
      return sizes;
    default:
      break;
  }
  Ints cuts;
  if (with_zeros) {
    while (std::ssize(cuts) < count - 1)
      cuts.push_back(one_in(4) ? pick({0, extent}) : between(0, extent - 1));
  } else {
    cuts = indices(extent - 1, count - 1, Use::write);
    for (Int& cut : cuts) ++cut;
  }
  cuts.push_back(extent);
  std::ranges::sort(cuts);
  std::adjacent_difference(cuts.begin(), cuts.end(), sizes.begin());
  return sizes;
}

}  // namespace tensorlaws::detail
