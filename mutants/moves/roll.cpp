#include <algorithm>
#include <cstdlib>
#include <numeric>

#include "mutants/fault.hpp"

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

struct RollPlanKeyOmitsExtent : Library {
  static constexpr About about{
      "roll_plan_key_omits_extent", "stale state",
      "A roll reuses the last one's reduced shift when the shift, the axis, the rank and the "
      "number "
      "of cells are the same, although the extent is another.",
      R"({"op": "from_values", "out": "a", "dims": [2, 3], "values": [1, 2, 3, 4, 5, 6]},
         {"op": "roll", "in": "a", "out": "b", "axis": 0, "shift": -1},
         {"op": "reshape", "in": "a", "out": "c", "dims": [3, 2]},
         {"op": "roll", "in": "c", "out": "d", "axis": 0, "shift": -1},
         {"op": "inspect", "in": "d"})"};

  Tensor roll(Tensor& t, Int axis, Int shift) override {
    axis = wrap(axis, rank(t));
    if (numel(t) == 0) return Library::roll(t, axis, shift);
    if (const Ints key{shift, axis, rank(t), numel(t)}; key != planned_for) {
      planned_for = key;
      reduced_shift = (shift % t.dims[axis] + t.dims[axis]) % t.dims[axis];
    }
    return Library::roll(t, axis, reduced_shift);
  }

  Ints planned_for;
  Int reduced_shift = 0;
};

[[maybe_unused]] const bool roll_planted = plant<RollRotatesTooFewCycles, RollPlanKeyOmitsExtent>();

}  // namespace
}  // namespace tensorlaws::detail::mutants
