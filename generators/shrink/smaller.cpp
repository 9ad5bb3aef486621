#include "generators/shrink/smaller.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <limits>

#include <tensorlaws/reference/steps.hpp>

namespace tensorlaws::detail {

Ints smaller_numbers(Int number, Int grain) {
  if (number == std::numeric_limits<Int>::min()) {
    Ints numbers = smaller_numbers(number + 1, grain);
    numbers.push_back(number + 1);
    return numbers;
  }
  const Int size = number < 0 ? -number : number;
  Ints sizes{0, 1, 2, 3};
  for (const int bits : {2, 3, 4, 5, 6, 8, 12, 16, 31, 32, 62}) {
    const Int power = Int{1} << bits;
    if (power < size) sizes.insert(sizes.end(), {power, power + 1, power + size % power});
  }
  for (int bit = 62, taken = 0; bit >= 0 && taken < 14; --bit) {
    const Int power = Int{1} << bit;
    if (power > size || power < grain) continue;
    sizes.push_back(size - power);
    ++taken;
  }
  if (grain == 1) sizes.push_back(size - 1);
  std::erase_if(sizes, [&](Int other) { return other < 0 || other >= size; });
  std::ranges::sort(sizes);
  sizes.erase(std::unique(sizes.begin(), sizes.end()), sizes.end());
  if (number >= 0) return sizes;
  for (Int& other : sizes) other = -other;
  sizes.insert(sizes.begin() + 1, size);
  return sizes;
}

bool is_unwieldy(Int number) {
  const std::uint64_t size = number < 0 ? -static_cast<std::uint64_t>(number) : number;
  return size > 1 << 24 && !std::has_single_bit(size - 1) && !std::has_single_bit(size) &&
         !std::has_single_bit(size + 1);
}

Ints rounder_numbers(Int number) {
  if (!is_unwieldy(number)) return {};
  // One below the next power of two, which unlike that power always fits.
  const Int size = std::abs(number);
  const auto floor = static_cast<Int>(std::bit_floor(static_cast<std::uint64_t>(size)));
  const Int ceiling = floor + (floor - 1);
  if (number < 0) return {-floor, -floor - 1, -ceiling - 1, -ceiling};
  return {floor, floor + 1, ceiling, ceiling + (ceiling < std::numeric_limits<Int>::max() ? 1 : 0)};
}

std::vector<Ints> smaller_lists(const Ints& list) {
  std::vector<Ints> lists;
  for (std::size_t k = 0; k < list.size(); ++k) lists.push_back(without_entry(list, k));
  for (std::size_t k = 0; k < list.size(); ++k) {
    for (const Int entry : smaller_numbers(list[k])) lists.emplace_back(list)[k] = entry;
  }
  return lists;
}

std::vector<Ints> smaller_groupings(const Ints& dims) {
  std::vector<Ints> groupings;
  if (dims == Ints{1}) groupings.emplace_back();
  for (std::size_t k = 0; k + 1 < dims.size(); ++k) {
    const Int merged = cell_count({dims[k], dims[k + 1]});
    if (dims[k] < 0 || dims[k + 1] < 0 || merged == std::numeric_limits<Int>::max()) continue;
    groupings.emplace_back(without_entry(dims, k))[k] = merged;
  }
  for (std::size_t from = 0; from < dims.size(); ++from) {
    for (std::size_t to = 0; to < dims.size(); ++to) {
      if (dims[to] < 1 || dims[from] % 2 != 0 || dims[from] / 2 <= dims[to]) continue;
      Ints& evener = groupings.emplace_back(dims);
      evener[from] /= 2;
      evener[to] *= 2;
    }
  }
  return groupings;
}

std::vector<Ints> smaller_permutations(const Ints& axes) {
  std::vector<Ints> permutations;
  for (std::size_t a = 0; a < axes.size(); ++a) {
    for (std::size_t b = a + 1; b < axes.size(); ++b) {
      if (axes[a] <= axes[b]) continue;
      Ints& sorted = permutations.emplace_back(axes);
      std::swap(sorted[a], sorted[b]);
    }
  }
  return permutations;
}

std::vector<F32> smaller_values(F32 value) {
  std::vector<F32> values;
  for (const F32 plain : {F32{0.f}, F32{1.f}, F32{2.f}, F32{-1.f}}) {
    if (value == plain) return values;
    values.push_back(plain);
  }
  for (const std::uint32_t keep : {0x7fff'ffffU, 0xff80'0000U, 0xffc0'0001U, 0xffff'0000U}) {
    if ((value.bits() & keep) != value.bits())
      values.push_back(F32::from_bits(value.bits() & keep));
  }
  return values;
}

std::vector<Stretch> stretches_of(std::size_t size) {
  const auto total = static_cast<std::ptrdiff_t>(size);
  std::vector<Stretch> stretches;
  for (std::ptrdiff_t length = total; length > 0; length = length > 1 ? (length + 1) / 2 : 0) {
    const std::ptrdiff_t count = (total + length - 1) / length;
    const std::ptrdiff_t near = size > 32 ? 2 : 16;
    for (std::ptrdiff_t k = 0; k < count; k = k + 1 == near ? std::max(near, count - near) : k + 1)
      stretches.push_back({k * length, std::min(length, total - k * length)});
  }
  return stretches;
}

Ints without_entry(Ints list, std::size_t k) {
  list.erase(list.begin() + static_cast<std::ptrdiff_t>(k));
  return list;
}

Ints without_axis(Ints axes, Int dropped) {
  std::erase(axes, dropped);
  for (Int& axis : axes) axis -= axis > dropped ? 1 : 0;
  return axes;
}

}  // namespace tensorlaws::detail
