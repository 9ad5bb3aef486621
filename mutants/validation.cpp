#include <algorithm>

#include "mutants/fault.hpp"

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
         {"op": "assign", "in": "a", "from": "b"})"};

  void assign(Tensor& target, Tensor& source) override {
    require(rank(target) == rank(source) && count_of(target.dims) == count_of(source.dims));
    for (Int k = std::max<Int>(rank(target) - 3, 0); k < rank(target); ++k)
      require(target.dims[k] == source.dims[k]);
    copy(target, target.storage == source.storage ? Library::clone(source) : source);
  }
};

struct BroadcastResizesBroadcastAxis : Library {
  static constexpr About about{"broadcast_resizes_broadcast_axis", "validation",
                               "An axis that is already broadcast passes for a unit axis, so a "
                               "second broadcast may grow it.",
                               R"({"op": "from_values", "out": "a", "dims": [1], "values": [1]},
         {"op": "broadcast_to", "in": "a", "out": "b", "dims": [2]},
         {"op": "broadcast_to", "in": "b", "out": "c", "dims": [3]})"};

  Tensor broadcast_to(Tensor& t, List dims) override {
    Tensor source = t;
    const Int added = std::ssize(dims) - rank(t);
    for (Int k = 0; added >= 0 && count_of(t.dims) > 0 && k < rank(t); ++k) {
      if (t.strides[k] == 0 && dims[added + k] > t.dims[k]) source.dims[k] = 1;
    }
    return Library::broadcast_to(source, dims);
  }
};

struct DenseAssignChecksOnlyRowSize : Library {
  static constexpr About about{
      "dense_assign_checks_only_row_size", "validation",
      "An assign between dense tensors compares only the rank, the first extent and the count.",
      R"({"op": "filled", "out": "a", "dims": [2, 2, 3], "value": 1},
         {"op": "filled", "out": "b", "dims": [2, 3, 2], "value": 2},
         {"op": "assign", "in": "a", "from": "b"})"};

  void assign(Tensor& target, Tensor& source) override {
    const bool flat = rank(target) > 0 && rank(target) == rank(source) &&
                      target.dims[0] == source.dims[0] && count_of(target.dims) > 0 &&
                      count_of(target.dims) == count_of(source.dims) && is_contiguous(target) &&
                      is_contiguous(source);
    Tensor from = flat ? as_dense(source, target.dims) : source;
    Library::assign(target, from);
  }
};

struct HighRankDuplicateCheckBySum : Library {
  static constexpr About about{
      "high_rank_duplicate_check_by_sum", "validation",
      "Above rank 4 a permute checks only the range, sum and exclusive-or of its axes, so balanced "
      "duplicates pass.",
      R"({"op": "from_values", "out": "a", "dims": [1, 1, 1, 1, 1], "values": {"pattern": "counting", "count": 1}},
         {"op": "permute", "in": "a", "out": "b", "axes": [1, 1, 2, 2, 4]})"};

  Tensor permute(Tensor& t, List axes) override {
    if (rank(t) <= 4) return Library::permute(t, axes);
    require(std::ssize(axes) == rank(t));
    Tensor result{t.storage, t.offset};
    Int sum = 0, parity = 0;
    for (Int i = 0; i < rank(t); ++i) {
      const Int k = wrap(axes[i], rank(t));
      sum += k - i;
      parity ^= k ^ i;
      result.dims.push_back(t.dims[k]);
      result.strides.push_back(t.strides[k]);
    }
    require(sum == 0 && parity == 0);
    return result;
  }
};

struct ChannelBoundIsPackedExtent : Library {
  static constexpr About about{
      "channel_bound_is_packed_extent", "validation",
      "A narrow along the channels of a rank-4 tensor is checked against the channel count rounded "
      "up to 4, then clamped.",
      R"({"op": "from_values", "out": "a", "dims": [1, 5, 1, 1], "values": {"pattern": "counting", "count": 5}},
         {"op": "narrow", "in": "a", "out": "b", "axis": 1, "start": 4, "length": 2})"};

  Tensor narrow(Tensor& t, Int axis, Int start, Int length) override {
    if (rank(t) == 4 && wrap(axis, 4) == 1 && start > 0 && start < t.dims[1] && start % 4 == 0) {
      const Int left = t.dims[1] - start;
      if (length > left && length - left <= (4 - left % 4) % 4) length = left;
    }
    return Library::narrow(t, axis, start, length);
  }
};

[[maybe_unused]] const bool validation_planted =
    plant<ReadChecksOnlyTheFlatOffset, PermuteChecksOnlyTheSumOfAxes, AssignChecksThreeInnerExtents,
          BroadcastResizesBroadcastAxis, DenseAssignChecksOnlyRowSize, HighRankDuplicateCheckBySum,
          ChannelBoundIsPackedExtent>();

}  // namespace
}  // namespace tensorlaws::detail::mutants
