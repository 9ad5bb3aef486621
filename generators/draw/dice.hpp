#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <utility>
#include <vector>

#include <tensorlaws/core/values.hpp>

namespace tensorlaws::detail {

/// Random choices that are the same on every platform, which those of <random> are not.
/// Never roll twice among one call's arguments or operands: compilers order those differently.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : seed_(scramble(seed)) {}

  std::uint64_t bits() { return scramble(seed_ + ++rolls_ * 0x9e3779b97f4a7c15); }

  /// Uniform in `[0, count)`.
  std::size_t index(std::size_t count) { return static_cast<std::size_t>(bits() % count); }

  /// Uniform in `[low, high]`, or `low` if that is empty.
  Int between(Int low, Int high) {
    if (high <= low) return low;
    const auto span = static_cast<std::uint64_t>(high) - static_cast<std::uint64_t>(low);
    return static_cast<Int>(static_cast<std::uint64_t>(low) + bits() % (span + 1));
  }

  /// In `[low, high]`, with each doubling equally likely. `low` is positive.
  Int log_between(Int low, Int high) {
    if (high <= low) return low;
    const Int octave = Int{1} << between(octave_of(low), octave_of(high));
    return between(std::max(low, octave), std::min(high, octave + (octave - 1)));
  }

  bool one_in(std::size_t count) { return index(count) == 0; }

  template <class T = Int>
  T pick(std::initializer_list<std::type_identity_t<T>> choices) {
    return choices.begin()[index(choices.size())];
  }

  template <class T>
  T pick_from(const std::vector<T>& choices) {
    return choices[index(choices.size())];
  }

  template <class T>
  void shuffle(std::vector<T>& list) {
    for (std::size_t left = list.size(); left > 1; --left) {
      std::swap(list[left - 1], list[index(left)]);
    }
  }

  /// The exponent of the highest power of two in `number`, which is positive.
  static Int octave_of(Int number) {
    return 63 - std::countl_zero(static_cast<std::uint64_t>(number));
  }

 private:
  std::uint64_t seed_;
  std::uint64_t rolls_ = 0;
};

}  // namespace tensorlaws::detail
