#include <algorithm>
#include <cstdlib>
#include <numeric>

#include "properties/mutants/fault.hpp"

namespace tensorlaws::detail::mutants {
namespace {

struct RollRotatesTooFewCycles : Library {
  static constexpr About about{
      "roll_rotates_too_few_cycles", "permutation map",
      "A roll of the last axis too far for its buffer of 64 cells follows cycles in place, and "
      "misses all but the first unless the shift divides the extent.",
      R"({"op": "from_values", "out": "a", "dims": [134], "values": {"pattern": "counting", "count": 134}},
         {"op": "roll", "in": "a", "out": "b", "axis": 0, "shift": 66},
         {"op": "inspect", "in": "b"})"};

  Tensor roll(Tensor& t, Int axis, Int shift) override {
    Tensor result = Library::roll(t, axis, shift);
    if (wrap(axis, rank(t)) != rank(t) - 1 || numel(t) == 0) return result;
    const Int extent = t.dims.back();
    const Int turn = std::abs(shift % extent);
    const Int distance = std::min(turn, extent - turn);
    if (distance <= 64 || extent % distance == 0) return result;
    const Int cycles = std::gcd(extent, distance);
    for (Int i = 0; i < numel(t); ++i) {
      if (i % cycles != 0) cell(result, i) = cell(t, locate_flat(t, i));
    }
    return result;
  }
};

[[maybe_unused]] const bool planted = plant<RollRotatesTooFewCycles>();

}  // namespace
}  // namespace tensorlaws::detail::mutants
