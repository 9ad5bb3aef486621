#include <algorithm>

#include "properties/mutants/fault.hpp"

namespace tensorlaws::detail::mutants {
namespace {

struct ReadChecksOnlyTheFlatOffset : Library {
  static constexpr About about{
      "read_checks_only_the_flat_offset", "validation",
      "A coordinate past its extent reads the next row.",
      R"({"op": "from_values", "out": "a", "dims": [2, 1], "values": [1, 2]},
         {"op": "read", "in": "a", "at": [0, 1]})"};

  F32 read(const Tensor& t, List at) override {
    const bool next_row = rank(t) > 1 && at.size() == t.dims.size() && at.back() == t.dims.back() &&
                          at[at.size() - 2] == 0;
    if (!next_row) return Library::read(t, at);
    Ints below(at.begin(), at.end());
    below.back() = 0;
    below[at.size() - 2] = 1;
    return Library::read(t, below);
  }
};

struct PermuteChecksOnlyTheSumOfAxes : Library {
  static constexpr About about{
      "permute_checks_only_the_sum_of_axes", "validation",
      "Repeated axes pass when their sum is a permutation's.",
      R"({"op": "from_values", "out": "a", "dims": [1, 1, 1], "values": [1]},
         {"op": "permute", "in": "a", "out": "b", "axes": [1, 1, 1]})"};

  Tensor permute(Tensor& t, List axes) override {
    require(axes.size() == t.dims.size());
    Tensor result{t.storage, t.offset};
    Int sum = 0;
    for (const Int axis : axes) {
      sum += wrap(axis, rank(t));
      result.dims.push_back(t.dims[wrap(axis, rank(t))]);
      result.strides.push_back(t.strides[wrap(axis, rank(t))]);
    }
    require(2 * sum == rank(t) * (rank(t) - 1));
    return result;
  }
};

struct AssignChecksThreeInnerExtents : Library {
  static constexpr About about{"assign_checks_three_inner_extents", "validation",
                               "An assign compares the ranks, the counts and the three innermost "
                               "extents, so batch axes may differ.",
                               R"({"op": "filled", "out": "a", "dims": [1, 2, 1, 1, 1], "value": 1},
         {"op": "filled", "out": "b", "dims": [2, 1, 1, 1, 1], "value": 2},
         {"op": "assign", "in": "a", "from": "b"})",
                               true};

  void assign(Tensor& target, Tensor& source) override {
    require(rank(target) == rank(source) && count_of(target.dims) == count_of(source.dims));
    for (Int k = std::max<Int>(rank(target) - 3, 0); k < rank(target); ++k)
      require(target.dims[k] == source.dims[k]);
    copy(target, target.storage == source.storage ? Library::clone(source) : source);
  }
};

[[maybe_unused]] const bool planted =
    plant<ReadChecksOnlyTheFlatOffset, PermuteChecksOnlyTheSumOfAxes,
          AssignChecksThreeInnerExtents>();

}  // namespace
}  // namespace tensorlaws::detail::mutants
