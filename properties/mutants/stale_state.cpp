#include <map>
#include <utility>

#include "properties/mutants/fault.hpp"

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
         {"op": "inspect", "in": "c"})",
      true};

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
         {"op": "inspect", "in": "d"})",
                               true};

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

[[maybe_unused]] const bool planted =
    plant<SecondEqualReshapeIsCached, PermutePlanIsKeyedByCount, CopyPlanKeyOmitsTargetStrides,
          PackedCopyOutlivesAssign>();

}  // namespace
}  // namespace tensorlaws::detail::mutants
