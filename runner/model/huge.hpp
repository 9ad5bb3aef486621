#pragma once

#include <array>
#include <string_view>

#include "runner/model/forecaster.hpp"

// What may be in a huge program, and how large one is.
namespace tensorlaws::detail {

/// A size at which some common kind of index stops working.
struct Threshold {
  std::string_view name;
  int exponent = 0;
  bool is_in_bytes = false;

  Int cells(Dtype dtype) const {
    return (Int{1} << exponent) / (is_in_bytes ? static_cast<Int>(width_of(dtype)) : 1);
  }
};

/// A `float` rounds, a GPU's grid ends, an `int32` wraps, and so does a `uint32` of bytes.
inline constexpr std::array<Threshold, 4> thresholds{
    {{"2^24 cells", 24}, {"2^26 cells", 26}, {"2^31 cells", 31}, {"2^32 bytes", 32, true}}};

/// The most cells in a tensor of a default run, and of any case.
inline constexpr Int default_huge_cells = Int{1} << 27;
inline constexpr Int most_huge_cells = Int{1} << 36;
inline constexpr std::size_t most_huge_steps = 16;

/// What a huge program is held to within `scope`.
Scope huge_scope(Scope scope);

/// Why the reference could not follow a huge program through `step` in little time, if so.
const char* objection_to_huge(const Step& step, const ShapeWalker& shapes);
/// The same, for what depends on more than one step.
const char* objection_to_huge(const Trial& trial);

/// Whether the result of `op` may hold no cells of its own. A compiler may keep a view to itself,
/// whatever its results share.
bool may_be_a_view(const Op& op, const Profile& profile, bool compiles);

Int largest_tensor(const Trial& trial);

/// Whether only `--huge` draws a case so large.
bool is_past_the_default(const Trial& trial);

struct MemoryNeed {
  Int host = 0;
  Int device = 0;
};

/// The bytes that a plain library needs for `trial`.
MemoryNeed memory_for(const Trial& trial, const Declaration& declaration, bool is_on_a_device);

}  // namespace tensorlaws::detail
