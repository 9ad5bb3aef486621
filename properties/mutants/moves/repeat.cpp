#include "properties/mutants/fault.hpp"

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

[[maybe_unused]] const bool planted = plant<RepeatPlanCachedByLengthAndTotal>();

}  // namespace
}  // namespace tensorlaws::detail::mutants
