#include <utility>

#include "mutants/fault.hpp"

namespace tensorlaws::detail::mutants {
namespace {

struct CloneShares : Library {
  static constexpr About about{"clone_shares", "aliasing",
                               "A clone of a contiguous tensor shares its storage.",
                               R"({"op": "from_values", "out": "a", "dims": [1], "values": [1]},
         {"op": "clone", "in": "a", "out": "b"},
         {"op": "write", "in": "a", "at": [0], "value": 0},
         {"op": "inspect", "in": "b"})"};

  Tensor clone(Tensor& t) override { return is_contiguous(t) ? t : Library::clone(t); }
};

struct LazyCloneReadsAfterAFlatWrite : Library {
  static constexpr About about{
      "lazy_clone_reads_after_a_flat_write", "aliasing",
      "A clone is put off until it is needed, and a flat write to its source does not force it.",
      R"({"op": "from_values", "out": "a", "dims": [1], "values": [1]},
         {"op": "clone", "in": "a", "out": "b"},
         {"op": "write_flat", "in": "a", "index": 0, "value": 0},
         {"op": "inspect", "in": "b"})"};

  Tensor clone(Tensor& t) override {
    pending.emplace_back(Library::clone(t), t);
    return pending.back().first;
  }
  std::vector<F32> values(const Tensor& t) override {
    std::erase_if(pending, [&](const auto& job) { return job.first.storage == t.storage; });
    return Library::values(t);
  }
  void write_flat(Tensor& t, Int index, float value) override {
    Library::write_flat(t, index, value);
    for (const auto& [result, source] : pending) {
      if (source.storage == t.storage) copy(result, source);
    }
  }

  std::vector<std::pair<Tensor, Tensor>> pending;
};

struct CloneOfLargeSuffixShares : Library {
  static constexpr About about{"clone_of_large_suffix_shares", "aliasing",
                               "A clone of a dense view of 1,024 cells or more that covers over "
                               "half of its buffer, from an offset, keeps the buffer.",
                               R"({"op": "filled", "out": "a", "dims": [1025], "value": 1},
         {"op": "slice", "in": "a", "out": "b", "axis": 0, "start": 1},
         {"op": "clone", "in": "b", "out": "c"},
         {"op": "write_flat", "in": "a", "index": 1, "value": 2},
         {"op": "inspect", "in": "c"})"};

  Tensor clone(Tensor& t) override {
    const Int count = count_of(t.dims);
    if (count >= 1024 && t.offset > 0 && is_contiguous(t) && count > std::ssize(*t.storage) / 2)
      return t;
    return Library::clone(t);
  }
};

struct LargeAssignAdoptsSourceBuffer : Library {
  static constexpr About about{"large_assign_adopts_source_buffer", "aliasing",
                               "An assign to a large dense tensor that has no views takes the "
                               "source's whole buffer instead of copying it.",
                               R"({"op": "filled", "out": "a", "dims": [1024], "value": 1},
         {"op": "filled", "out": "b", "dims": [1024], "value": 2},
         {"op": "assign", "in": "a", "from": "b"},
         {"op": "write_flat", "in": "b", "index": 0, "value": 9},
         {"op": "inspect", "in": "a"})"};

  void assign(Tensor& target, Tensor& source) override {
    Library::assign(target, source);
    const auto whole = [&](const Tensor& t) {
      return is_contiguous(t) && count_of(t.dims) == std::ssize(*t.storage);
    };
    if (count_of(target.dims) >= 1024 && target.storage.use_count() == 1 && whole(target) &&
        whole(source)) {
      target.storage = source.storage;
    }
  }
};

struct LargeWholeAssignSharesBuffer : Library {
  static constexpr About about{
      "large_whole_assign_shares_buffer", "aliasing",
      "An assign between two whole dense tensors of at least 4,096 cells defers the copy, so the "
      "next flat write to the source shows in the target.",
      R"({"op": "from_values", "out": "a", "dims": [4096], "values": {"pattern": "counting", "count": 4096}},
         {"op": "filled", "out": "b", "dims": [4096], "value": 0},
         {"op": "assign", "in": "b", "from": "a"},
         {"op": "write_flat", "in": "a", "index": 0, "value": -7},
         {"op": "inspect", "in": "b"})"};

  Tensor pending_to, pending_from;

  void assign(Tensor& target, Tensor& source) override {
    Library::assign(target, source);
    const auto whole = [&](const Tensor& t) {
      return is_contiguous(t) && count_of(t.dims) == std::ssize(*t.storage);
    };
    const bool deferred = count_of(target.dims) >= 4096 && whole(target) && whole(source);
    pending_to = deferred ? target : Tensor{};
    pending_from = deferred ? source : Tensor{};
  }

  void write_flat(Tensor& t, Int index, float value) override {
    Library::write_flat(t, index, value);
    if (t.storage == pending_from.storage) cell(pending_to, locate_flat(t, index)) = value;
    pending_to = pending_from = {};
  }
};

[[maybe_unused]] const bool aliasing_planted =
    plant<CloneShares, LazyCloneReadsAfterAFlatWrite, CloneOfLargeSuffixShares,
          LargeAssignAdoptsSourceBuffer, LargeWholeAssignSharesBuffer>();

}  // namespace
}  // namespace tensorlaws::detail::mutants
