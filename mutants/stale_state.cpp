#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "mutants/fault.hpp"

namespace tensorlaws::detail::mutants {
namespace {

struct SecondEqualReshapeIsCached : Library {
  static constexpr About about{
      "second_equal_reshape_is_cached", "stale state",
      "A reshape gives the last result again when both shapes are the same.",
      R"({"op": "from_values", "out": "a", "dims": [1], "values": [1]},
         {"op": "reshape", "in": "a", "out": "b", "dims": []},
         {"op": "from_values", "out": "c", "dims": [1], "values": [2]},
         {"op": "reshape", "in": "c", "out": "d", "dims": []},
         {"op": "inspect", "in": "d"})"};

  Tensor reshape(Tensor& t, List dims) override {
    const Tensor result = Library::reshape(t, dims);
    if (!last || last_input != t.dims || last->dims != result.dims) last = result;
    last_input = t.dims;
    return *last;
  }

  Ints last_input;
  std::optional<Tensor> last;
};

struct PermutePlanIsKeyedByCount : Library {
  static constexpr About about{
      "permute_plan_is_keyed_by_count", "stale state",
      "The strides of a permute are cached across programs by the axes and the count.",
      R"({"op": "from_values", "out": "a", "dims": [2, 3], "values": [1, 2, 3, 4, 5, 6]},
         {"op": "permute", "in": "a", "out": "b", "axes": [1, 0]},
         {"op": "from_values", "out": "c", "dims": [3, 2], "values": [1, 2, 3, 4, 5, 6]},
         {"op": "permute", "in": "c", "out": "d", "axes": [1, 0]},
         {"op": "inspect", "in": "d"})"};

  Tensor permute(Tensor& t, List axes) override {
    static std::map<std::pair<Ints, Int>, Ints> plans;
    Tensor result = Library::permute(t, axes);
    if (numel(t) != std::ssize(*t.storage) || !is_contiguous(t)) return result;
    result.strides =
        plans.emplace(std::pair(Ints(axes.begin(), axes.end()), numel(t)), result.strides)
            .first->second;
    return result;
  }
};

struct CopyPlanKeyOmitsTargetStrides : Library {
  static constexpr About about{
      "copy_plan_key_omits_target_strides", "stale state",
      "Plans for assigns to strided targets are cached by the shape and the source's strides, so a "
      "second target gets the first one's strides.",
      R"({"op": "from_values", "out": "s", "dims": [2], "values": [1, 2]},
         {"op": "filled", "out": "a", "dims": [4], "value": 0},
         {"op": "slice", "in": "a", "out": "b", "axis": 0, "step": 2},
         {"op": "assign", "in": "b", "from": "s"},
         {"op": "slice", "in": "a", "out": "c", "axis": 0, "step": 3},
         {"op": "assign", "in": "c", "from": "s"},
         {"op": "inspect", "in": "c"})"};

  std::map<std::pair<Ints, Ints>, Ints> plans;

  void copy(const Tensor& to, const Tensor& from) override {
    Tensor target = to;
    if (!is_contiguous(to))
      target.strides = plans.try_emplace({to.dims, from.strides}, to.strides).first->second;
    Library::copy(target, from);
  }
};

struct PackedCopyOutlivesAssign : Library {
  static constexpr About about{"packed_copy_outlives_assign", "stale state",
                               "A reshape keeps the packed cells of the last strided view, and an "
                               "assign to its dense parent does not drop them.",
                               R"({"op": "from_values", "out": "a", "dims": [2], "values": [1, 2]},
         {"op": "flip", "in": "a", "out": "b", "axis": 0},
         {"op": "reshape", "in": "b", "out": "c", "dims": [1, 2]},
         {"op": "filled", "out": "s", "dims": [2], "value": 7},
         {"op": "assign", "in": "a", "from": "s"},
         {"op": "reshape", "in": "b", "out": "d", "dims": [1, 2]},
         {"op": "inspect", "in": "d"})"};

  Tensor key;
  std::optional<Tensor> packed;

  Tensor reshape(Tensor& t, List dims) override {
    if (is_contiguous(t)) return Library::reshape(t, dims);
    const Ints target = resolve(count_of(t.dims), dims);
    const bool same = key.storage == t.storage && key.offset == t.offset && key.dims == t.dims &&
                      key.strides == t.strides;
    if (!same) packed.reset();
    key = t;
    return as_dense(packed ? Library::clone(*packed) : Library::clone(t), target);
  }
  void assign(Tensor& target, Tensor& source) override {
    if (target.storage == key.storage && !packed) packed = Library::clone(key);
    if (target.storage == key.storage && !is_contiguous(target)) key = {};
    Library::assign(target, source);
  }
};

struct PackedCopySurvivesAssignToView : Library {
  static constexpr About about{
      "packed_copy_survives_assign_to_view", "stale state",
      "The packed copy kept for reshaping a strided view is refreshed after a write, but not after "
      "an assign to another view.",
      R"({"op": "from_values", "out": "a", "dims": [2, 2], "values": [1, 2, 3, 4]},
         {"op": "transpose", "in": "a", "out": "b", "axes": [0, 1]},
         {"op": "reshape", "in": "b", "out": "c", "dims": [4]},
         {"op": "filled", "out": "d", "dims": [2, 2], "value": 9},
         {"op": "assign", "in": "a", "from": "d"},
         {"op": "reshape", "in": "b", "out": "e", "dims": [4]},
         {"op": "inspect", "in": "e"})"};

  Tensor key, packed;
  std::vector<F32> seen;

  void assign(Tensor& target, Tensor& source) override {
    const bool fresh = target.storage == key.storage && seen == *key.storage;
    Library::assign(target, source);
    if (fresh && (target.dims != key.dims || target.strides != key.strides)) seen = *key.storage;
  }
  Tensor reshape(Tensor& t, List dims) override {
    if (is_contiguous(t)) return Library::reshape(t, dims);
    const Ints target = resolve(count_of(t.dims), dims);
    if (t.storage != key.storage || offsets(t) != offsets(key) || seen != *t.storage) {
      key = t;
      seen = *t.storage;
      packed = Library::clone(t);
    }
    return as_dense(Library::clone(packed), target);
  }
};

struct CopyPlanKeyOmitsStrideSigns : Library {
  static constexpr About about{
      "copy_plan_key_omits_stride_signs", "stale state",
      "Plans for reversed copies are cached by extents and stride sizes, so a flip of another axis "
      "reuses the first plan.",
      R"({"op": "from_values", "out": "a", "dims": [2, 2], "values": [1, 2, 3, 4]},
         {"op": "flip", "in": "a", "out": "b", "axis": 0},
         {"op": "clone", "in": "b", "out": "c"},
         {"op": "flip", "in": "a", "out": "d", "axis": 1},
         {"op": "clone", "in": "d", "out": "e"},
         {"op": "inspect", "in": "e"})"};

  std::map<Ints, Tensor> plans;

  void copy(const Tensor& to, const Tensor& from) override {
    if (is_contiguous(from) || std::ranges::min(from.strides) >= 0) return Library::copy(to, from);
    Ints key = from.dims;
    for (const Int stride : from.strides) key.push_back(std::abs(stride));
    const Int base = std::ranges::min(offsets(from));
    const Tensor& plan =
        plans.try_emplace(key, Tensor{nullptr, from.offset - base, from.dims, from.strides})
            .first->second;
    Library::copy(to, {from.storage, base + plan.offset, plan.dims, plan.strides});
  }
};

struct CopyPlanKeyedByPaddedShape : Library {
  static constexpr About about{
      "copy_plan_keyed_by_padded_shape", "stale state",
      "The plan of a transposing copy is cached by the shape padded to tiles of 32, so a larger "
      "matrix in the same tiles keeps the earlier bounds.",
      R"({"op": "from_values", "out": "a", "dims": [33, 33], "values": {"pattern": "counting", "count": 1089}},
         {"op": "transpose", "in": "a", "out": "b", "axes": [0, 1]},
         {"op": "clone", "in": "b", "out": "c"},
         {"op": "from_values", "out": "d", "dims": [34, 33], "values": {"pattern": "counting", "count": 1122}},
         {"op": "transpose", "in": "d", "out": "e", "axes": [0, 1]},
         {"op": "clone", "in": "e", "out": "f"},
         {"op": "inspect", "in": "f"})"};

  std::map<Ints, Ints> plans;

  void copy(const Tensor& to, const Tensor& from) override {
    if (rank(from) != 2 || from.strides[0] != 1 || from.dims[0] < 32 || from.dims[1] < 32)
      return Library::copy(to, from);
    const Ints key{(from.dims[0] + 31) / 32, (from.dims[1] + 31) / 32};
    const Ints& bounds = plans.try_emplace(key, from.dims).first->second;
    Tensor target = to, source = from;
    for (Int k = 0; k < 2; ++k) target.dims[k] = source.dims[k] = std::min(bounds[k], from.dims[k]);
    Library::copy(target, source);
  }
};

struct ReshapePlanKeepsFirstWindow : Library {
  static constexpr About about{
      "reshape_plan_keeps_first_window", "stale state",
      "A copying reshape that repeats the last one's buffer, shape, strides and target keeps the "
      "last one's start, so a second window reads the first.",
      R"({"op": "from_values", "out": "a", "dims": [2, 4], "values": {"pattern": "counting", "count": 8}},
         {"op": "narrow", "in": "a", "out": "b", "axis": 1, "start": 0, "length": 2},
         {"op": "narrow", "in": "a", "out": "c", "axis": 1, "start": 2, "length": 2},
         {"op": "reshape", "in": "b", "out": "d", "dims": [4]},
         {"op": "reshape", "in": "c", "out": "e", "dims": [4]},
         {"op": "inspect", "in": "e"})"};

  Tensor planned;
  Ints planned_target;

  Tensor reshape(Tensor& t, List dims) override {
    if (is_contiguous(t)) return Library::reshape(t, dims);
    const Ints target = resolve(count_of(t.dims), dims);
    if (t.storage != planned.storage || t.dims != planned.dims || t.strides != planned.strides ||
        target != planned_target) {
      planned = t;
      planned_target = target;
    }
    return Library::reshape(planned, target);
  }
};

[[maybe_unused]] const bool stale_state_planted =
    plant<SecondEqualReshapeIsCached, PermutePlanIsKeyedByCount, CopyPlanKeyOmitsTargetStrides,
          PackedCopyOutlivesAssign, PackedCopySurvivesAssignToView, CopyPlanKeyOmitsStrideSigns,
          CopyPlanKeyedByPaddedShape, ReshapePlanKeepsFirstWindow>();

}  // namespace
}  // namespace tensorlaws::detail::mutants
