#include <algorithm>

#include "mutants/fault.hpp"

namespace tensorlaws::detail::mutants {
namespace {

struct RepeatPlanCachedByLengthAndTotal : Library {
  static constexpr About about{
      "repeat_plan_cached_by_length_and_total", "stale state",
      "A repeat reuses the previous one's table of positions if the shape, the axis and the total "
      "of the counts are the same.",
      R"({"op": "from_values", "out": "a", "dims": [2], "values": [1, 2]},
         {"op": "repeat", "in": "a", "out": "b", "axis": 0, "counts": [1, 2]},
         {"op": "repeat", "in": "a", "out": "c", "axis": 0, "counts": [2, 1]},
         {"op": "inspect", "in": "c"})"};

  Tensor repeat(Tensor& t, Int axis, List counts) override {
    Tensor result = Library::repeat(t, axis, counts);
    if (counts.size() < 2) return result;
    Ints key = t.dims;
    key.insert(key.end(), {wrap(axis, rank(t)), sum_of(counts)});
    if (key == cached_key) return Library::repeat(t, axis, cached_counts);
    cached_key = key;
    cached_counts.assign(counts.begin(), counts.end());
    return result;
  }

  Ints cached_key;
  Ints cached_counts;
};

struct RepeatDividesByFloatReciprocal : Library {
  static constexpr About about{
      "repeat_divides_by_float_reciprocal", "slice arithmetic",
      "A repeat with a single count finds each source by multiplying with a float reciprocal, "
      "which for some counts falls just short at the start of a run.",
      R"({"op": "from_values", "out": "a", "dims": [2], "values": [1, 2]},
         {"op": "repeat", "in": "a", "out": "b", "axis": 0, "counts": [41]},
         {"op": "inspect", "in": "b"})"};

  Tensor repeat(Tensor& t, Int axis, List counts) override {
    if (counts.size() != 1 || counts[0] <= 0) return Library::repeat(t, axis, counts);
    axis = wrap(axis, rank(t));
    const float scale = 1.0F / static_cast<float>(counts[0]);
    return remapped(t, axis, count_of(Ints{counts[0], t.dims[axis]}), [&](Int i) {
      return std::min(static_cast<Int>(static_cast<float>(i) * scale), t.dims[axis] - 1);
    });
  }
};

[[maybe_unused]] const bool repeat_planted =
    plant<RepeatPlanCachedByLengthAndTotal, RepeatDividesByFloatReciprocal>();

}  // namespace
}  // namespace tensorlaws::detail::mutants
