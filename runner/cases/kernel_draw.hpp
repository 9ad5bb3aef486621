#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <tensorlaws/core/values.hpp>

// A case of a kernel check. Only its body knows what it draws, so the case is a record of the
// answers. Case files depend on what each field means: that never changes.
namespace tensorlaws::detail {

enum class TwistKind {
  offset,
  gaps,
  step,
  swapped,
  reversed,
  broadcast,
  far_stride,
  far_pool,
  /// Never drawn: a file may list the strides themselves.
  strides,
};

inline constexpr std::array<std::string_view, 9> twist_names{
    "offset",    "gaps",       "step",     "swapped axes", "reversed",
    "broadcast", "far stride", "far pool", "strides"};

inline constexpr std::size_t drawn_twist_kinds = 8;

/// One way in which a tensor is not plain. docs/case-format.md says what `by` holds for each kind.
struct Twist {
  TwistKind kind = TwistKind::offset;
  std::string tensor;
  Int axis = 0;
  Ints by = {};

  friend bool operator==(const Twist&, const Twist&) = default;
};

/// In the order in which they were drawn.
template <class Value>
using ByName = std::vector<std::pair<std::string, Value>>;

template <class Entries>
auto* find_named(Entries& entries, std::string_view name) {
  decltype(&entries[0].second) found = nullptr;
  for (auto& [key, value] : entries) found = key == name ? &value : found;
  return found;
}

/// The most integers in a case, and likewise choices, lists and twists.
inline constexpr std::size_t most_draws_of_a_kind = 64;
inline constexpr std::size_t highest_kernel_rank = 16;

struct KernelDraw {
  /// Its name, and which of its checks, from 1.
  std::string test;
  Int check = 1;
  /// For the cells.
  std::uint32_t seed = 0;
  ByName<Int> integers = {};
  /// Each as it prints, so that an edit to the list cannot change its meaning.
  ByName<std::string> choices = {};
  ByName<Ints> lists = {};
  std::vector<Twist> twists = {};
  /// The cells of the second run. A file without them stands for each pattern, at each offset.
  std::optional<Recipe::Pattern> values = {};
  /// The bits of the first `F32` cells of the second run, in place of the pattern's.
  Ints cells = {};
  /// The type and the shape that each tensor had, so that a replay can tell when the test has
  /// changed.
  ByName<std::string> tensors = {};
};

}  // namespace tensorlaws::detail
