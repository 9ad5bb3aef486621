#include <tensorlaws/core/values.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>
#include <stdexcept>

#include <tensorlaws/core/cells.hpp>

namespace tensorlaws::detail {
namespace {

constexpr std::uint32_t sign_mask = 0x8000'0000;
constexpr std::uint32_t exponent_mask = 0x7f80'0000;
constexpr std::uint32_t significand_mask = 0x007f'ffff;
constexpr std::uint32_t quiet_bit = 0x0040'0000;

std::uint32_t low_bits(std::uint64_t noise, std::uint32_t mask) {
  return static_cast<std::uint32_t>(noise) & mask;
}

std::uint32_t normal_bits(std::uint64_t noise) {
  const auto exponent = 1 + static_cast<std::uint32_t>(noise >> 32) % 254;
  return low_bits(noise, sign_mask | significand_mask) | exponent << 23;
}

struct Special {
  std::uint32_t bits;
  /// The bits that are noise.
  std::uint32_t payload = 0;
};

constexpr std::array<Special, 12> special_table{{
    {0},
    {exponent_mask},                                 // infinity
    {exponent_mask | quiet_bit},                     // the usual NaN
    {exponent_mask | quiet_bit | 1, quiet_bit - 1},  // a quiet NaN
    {exponent_mask | 1, quiet_bit - 1},              // a signalling NaN
    {exponent_mask | 1},                             // a NaN that truncates to infinity
    {exponent_mask | significand_mask},              // all ones, a common sentinel
    {1, quiet_bit - 1},                              // a subnormal
    {1},                                             // the least subnormal
    {significand_mask},                              // the greatest subnormal
    {significand_mask + 1},                          // the least normal
    {exponent_mask - 1},                             // the greatest normal
}};

std::uint32_t special_bits(std::uint64_t noise) {
  const auto [bits, payload] = special_table[(noise >> 32) % special_table.size()];
  return bits | low_bits(noise, sign_mask | payload);
}

std::uint64_t noise_at(const Recipe& recipe, Int index) {
  return scramble((std::uint64_t{recipe.seed} << 32) + static_cast<std::uint64_t>(index));
}

/// A quarter of the `mixed` cells are special.
bool picks_a_special(std::uint64_t noise) { return noise >> 62 == 0; }

/// No CPU could predict which cells are special, so a second pass writes those.
void mix(const Recipe& recipe, std::vector<F32>& cells) {
  std::array<Int, 256> places;
  for (Int index = 0; index < recipe.count;) {
    std::size_t found = 0;
    for (const Int end = std::min(recipe.count, index + std::ssize(places)); index < end; ++index) {
      const std::uint64_t noise = noise_at(recipe, index);
      cells[index] = F32::from_bits(normal_bits(noise));
      places[found] = index;
      found += picks_a_special(noise) ? 1 : 0;
    }
    for (const Int special : std::span(places).first(found))
      cells[special] = avoiding(recipe.without, special_value(noise_at(recipe, special)));
  }
}

}  // namespace

F32 normal_value(std::uint64_t noise) { return F32::from_bits(normal_bits(noise)); }

F32 special_value(std::uint64_t noise) { return F32::from_bits(special_bits(noise)); }

bool is_special(F32 value) {
  const std::uint32_t exponent = value.bits() & exponent_mask;
  return value.bits() != 0 && (exponent == 0 || exponent == exponent_mask);
}

F32 avoiding(Specials unwanted, F32 value) {
  if (unwanted == 0 || (specials_of(Dtype::f32, {value.bits()}) & unwanted) == 0) return value;
  return value.bits() == sign_mask ? F32{} : normal_value(scramble(value.bits()));
}

F32 cell_of(const Recipe& recipe, Int index) {
  const std::uint64_t noise = noise_at(recipe, index);
  switch (recipe.pattern) {
    case Recipe::Pattern::counting:
      return static_cast<float>(recipe.seed + index + 1);
    case Recipe::Pattern::constant:
      return F32::from_bits(recipe.seed);
    case Recipe::Pattern::normal:
      return normal_value(noise);
    case Recipe::Pattern::mixed:
      return picks_a_special(noise) ? avoiding(recipe.without, special_value(noise))
                                    : normal_value(noise);
    case Recipe::Pattern::special:
      return avoiding(recipe.without, special_value(noise));
    case Recipe::Pattern::zeros:
      return avoiding(recipe.without, F32::from_bits(low_bits(noise, sign_mask)));
    case Recipe::Pattern::cycling:
      return static_cast<float>((recipe.seed + index) % cycle_length + 1);
  }
  return {};
}

std::optional<Recipe::Pattern> pattern_named(std::string_view name) {
  const auto* found = std::ranges::find(Recipe::pattern_names, name);
  if (found == Recipe::pattern_names.end()) return std::nullopt;
  return static_cast<Recipe::Pattern>(found - Recipe::pattern_names.begin());
}

Int count_of(const Values& values) {
  if (const auto* recipe = std::get_if<Recipe>(&values)) return recipe->count;
  return std::ssize(std::get<std::vector<F32>>(values));
}

[[gnu::flatten]] std::vector<F32> expand(const Values& values) {
  if (const auto* listed = std::get_if<std::vector<F32>>(&values)) return *listed;
  const Recipe recipe = std::get<Recipe>(values);
  std::vector<F32> cells(static_cast<std::size_t>(recipe.count));
  if (recipe.pattern == Recipe::Pattern::mixed) {
    mix(recipe, cells);
  } else {
    for (Int index = 0; F32 & cell : cells) cell = cell_of(recipe, index++);
  }
  return cells;
}

std::optional<std::vector<F32>> cycle_of(const Values& values) {
  const auto* recipe = std::get_if<Recipe>(&values);
  if (!recipe || recipe->pattern != Recipe::Pattern::cycling || recipe->count <= cycle_length)
    return std::nullopt;
  return expand(Recipe{recipe->pattern, cycle_length, recipe->seed});
}

}  // namespace tensorlaws::detail

std::vector<float> tensorlaws::pattern_cells(std::string_view pattern, Int count,
                                             std::uint32_t seed) {
  const auto known = detail::pattern_named(pattern);
  if (!known) throw std::invalid_argument("pattern_cells: unknown pattern");
  std::vector<float> cells;
  for (Int i = 0; i < count; ++i)
    cells.push_back(cell_of(detail::Recipe{*known, count, seed}, i).value());
  return cells;
}
