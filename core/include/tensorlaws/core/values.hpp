#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <variant>
#include <vector>

#include <tensorlaws/core/dtype.hpp>
#include <tensorlaws/core/f32.hpp>
#include <tensorlaws/core/limits.hpp>

namespace tensorlaws::detail {

/// Cells derived from a seed, so that a large tensor takes one line. Case files depend on the
/// exact bits: a pattern never changes.
struct Recipe {
  enum class Pattern { counting, constant, normal, mixed, special, zeros, cycling };
  static constexpr std::array<std::string_view, 7> pattern_names{
      "counting", "constant", "normal", "mixed", "special", "zeros", "cycling"};
  Pattern pattern = Pattern::counting;
  Int count = 0;
  std::uint32_t seed = 0;
  /// Each of these gives way, as `avoiding` says.
  Specials without = 0;

  friend bool operator==(const Recipe&, const Recipe&) = default;
};

/// `cycling` counts from 1 up to this, and starts again. Every type but `bool` holds those numbers.
/// No power of two is a multiple of it, and no two below 2^100 leave the same remainder.
inline constexpr Int cycle_length = 101;

/// The cells that a program gives to `from_values`.
using Values = std::variant<std::vector<F32>, Recipe>;

std::optional<Recipe::Pattern> pattern_named(std::string_view name);

Int count_of(const Values& values);
F32 cell_of(const Recipe& recipe, Int index);
std::vector<F32> expand(const Values& values);

/// The first turn of `values`, if they are `cycling` and have more than one.
std::optional<std::vector<F32>> cycle_of(const Values& values);

/// The SplitMix64 finaliser: 64 well-mixed bits from any 64.
constexpr std::uint64_t scramble(std::uint64_t bits) {
  bits += 0x9e3779b97f4a7c15;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

/// A normal number with a full significand, chosen by `noise`.
F32 normal_value(std::uint64_t noise);

/// A zero, infinity, NaN, subnormal or extreme of either sign, chosen by `noise`.
F32 special_value(std::uint64_t noise);

/// Whether `value` is -0.0, a subnormal, an infinity or a NaN.
bool is_special(F32 value);

/// `value`, unless it is `unwanted`. Then +0.0 for -0.0, and a normal number for any other.
F32 avoiding(Specials unwanted, F32 value);

}  // namespace tensorlaws::detail
