#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include <tensorlaws/core/f32.hpp>
#include <tensorlaws/core/limits.hpp>

// What each kind of parameter shrinks to, boldest first.
namespace tensorlaws::detail {

/// Nearer to 0, or positive. Some keep the low bits and some the high, as faults do. No candidate
/// but the first few is nearer to `number` than `grain`.
Ints smaller_numbers(Int number, Int grain = 1);

/// Whether `number` is huge, and not at or beside a power of two.
bool is_unwieldy(Int number);

/// For an unwieldy number, those at and beside the powers of two on either side of it.
Ints rounder_numbers(Int number);

/// With an entry dropped, or smaller.
std::vector<Ints> smaller_lists(const Ints& list);

/// Of the same product: with two neighbours merged, or a factor moved to even them out.
std::vector<Ints> smaller_groupings(const Ints& dims);

/// With an inversion undone.
std::vector<Ints> smaller_permutations(const Ints& axes);

/// +0.0, 1, the plainest value of its class, and then with a bit cleared.
std::vector<F32> smaller_values(F32 value);

/// Some entries of a list, in a row.
struct Stretch {
  std::ptrdiff_t first;
  std::ptrdiff_t length;
};

/// The whole of a list of `size` entries, its halves, and so on down to single entries. Where there
/// are many of one length, only those near the ends.
std::vector<Stretch> stretches_of(std::size_t size);

template <class List>
List without(List list, Stretch stretch) {
  list.erase(list.begin() + stretch.first, list.begin() + stretch.first + stretch.length);
  return list;
}

template <class List>
List zeroed(List list, Stretch stretch) {
  std::fill_n(list.begin() + stretch.first, stretch.length, 0);
  return list;
}

Ints without_entry(Ints list, std::size_t k);

/// `axes` for an input that has lost axis `dropped`.
Ints without_axis(Ints axes, Int dropped);

}  // namespace tensorlaws::detail
