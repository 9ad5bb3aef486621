// The laws on shapes and indices, on both sides.

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>

#include <tensorlaws/generators.hpp>
#include <tensorlaws/reference.hpp>

#include "properties/rapidcheck/twins.hpp"

namespace tensorlaws {
namespace {

/// No cell is made here, so the shapes go right up to the wide limits.
constexpr gen::ShapeOptions wide{.max_rank = 8, .max_cells = 0xffff'ffff};

rc::Gen<Ints> occupied_shape() {
  return gen::shape({.max_rank = 8, .max_cells = wide.max_cells, .empty_tensors = false});
}

impl::Shape fast_shape(const Ints& dims) { return impl::Shape::make(dims, wide_limits).value(); }

Result<Ints> dims_of(const Result<impl::Shape>& shape) { return shape.map(&impl::Shape::dims); }

RC_GTEST_PROP(shape, accepted, ()) {
  const Ints dims = *rc::gen::oneOf(gen::shape(wide), gen::equal_count_target({0xffff'ffff}, wide));
  show(call("shape", {dims, Code("wide_limits")}));
  RC_ASSERT(same(ref::shape(dims, wide_limits), dims));
  RC_ASSERT(same(dims_of(impl::Shape::make(dims, wide_limits)), dims));
}

RC_GTEST_PROP(shape, count, ()) {
  Ints dims = *rc::gen::oneOf(gen::shape(wide), gen::nearly_valid_shape(wide_limits),
                              gen::equal_count_target({0xffff'ffff}, wide));
  std::erase_if(dims, [](Int extent) { return extent < 0 || extent > 0xffff'ffff; });
  show(call("logical_numel", {dims}));
  const ref::Nat count = ref::logical_numel(dims);
  const std::optional<impl::U32> fast = impl::logical_numel(dims);
  RC_ASSERT(fast.has_value() == (count <= 0xffff'ffff));
  if (fast) RC_ASSERT(count == *fast);
}

RC_GTEST_PROP(shape, refusals, ()) {
  const bool is_wide = *rc::gen::arbitrary<bool>();
  const Limits limits = is_wide ? wide_limits : spec_limits;
  const Ints dims = *gen::nearly_valid_shape(limits);
  show(call("shape", {dims, Code(is_wide ? "wide_limits" : "spec_limits")}));
  RC_ASSERT(same(dims_of(impl::Shape::make(dims, limits)), ref::shape(dims, limits)));
}

RC_GTEST_PROP(index, row_major, ()) {
  const Ints dims = *occupied_shape();
  const Ints at = *gen::coordinate(dims);
  show(call("flatten", {dims, at}));
  ref::Nat offset = 0;
  for (auto axis = dims.begin(); axis != dims.end(); ++axis) {
    offset += at[axis - dims.begin()] * ref::logical_numel({axis + 1, dims.end()});
  }
  RC_ASSERT(offset < ref::logical_numel(dims));
  RC_ASSERT(ref::flatten(dims, at).value() == offset);
  RC_ASSERT(impl::flatten(fast_shape(dims), at).value() == offset);
}

RC_GTEST_PROP(index, round_trip, ()) {
  const Ints dims = *rc::gen::oneOf(occupied_shape(), gen::equal_count_target({0xffff'ffff}, wide));
  const std::uint32_t index = *gen::flat_index(dims);
  show(call("unflatten", {dims, index}));
  const Ints at = ref::unflatten(dims, index).value();
  RC_ASSERT(same(impl::unflatten(fast_shape(dims), index), at));
  RC_ASSERT(ref::flatten(dims, at).value() == index);
  RC_ASSERT(same(impl::flatten(fast_shape(dims), at), index));
}

RC_GTEST_PROP(index, refusals, ()) {
  const Ints dims = *gen::shape(wide);
  const Ints at = *gen::nearly_valid_coordinate(dims);
  const Int index =
      *rc::gen::element<Int>(-1, Int(ref::logical_numel(dims)), Int{1} << 32, INT64_MIN);
  show(call("flatten", {dims, at}));
  show(call("unflatten", {dims, index}));
  const auto narrowed = [](const ref::Nat& offset) { return impl::U32(offset); };
  RC_ASSERT(same(impl::flatten(fast_shape(dims), at), ref::flatten(dims, at).map(narrowed)));
  RC_ASSERT(same(ref::unflatten(dims, index), refuse(Error::flat_index_out_of_bounds)));
  RC_ASSERT(
      same(impl::unflatten(fast_shape(dims), index), refuse(Error::flat_index_out_of_bounds)));
}

RC_GTEST_PROP(broadcast, symmetric, ()) {
  // Extents from so few choices are often compatible, and two long ones pass the capacity.
  const auto some_shape = rc::gen::mapcat(rc::gen::element(0, 1, 2, 3, 4), [](std::size_t rank) {
    return rc::gen::map(
        rc::gen::container<Ints>(rank, rc::gen::element<Int>(0, 1, 1, 1, 2, 3, 1025)),
        [](Ints dims) {
          if (std::ranges::count(dims, 1025) > 1) std::ranges::replace(dims, 1025, 2);
          return dims;
        });
  });
  const Ints a = *some_shape;
  const Ints b = *some_shape;
  show(call("broadcast_shapes", {a, b}));
  RC_ASSERT(same(ref::broadcast_shapes(a, b), ref::broadcast_shapes(b, a)));
  RC_ASSERT(same(dims_of(impl::broadcast_shapes(fast_shape(a), fast_shape(b))),
                 ref::broadcast_shapes(a, b)));
}

RC_GTEST_PROP(access, observe, ()) {
  const Ints dims = *gen::shape();
  const F32 padding = *gen::value();
  const std::uint32_t index = *gen::raw_index(dims);
  show(call("observe", {twin_call(dims, padding), index}));
  const auto [model, fast] = twins_of(dims, padding);
  RC_ASSERT(impl::observe(fast, index) == ref::observe(model, index));
  RC_ASSERT(impl::checked_observe(fast, index) == ref::checked_observe(model, index));
}

}  // namespace
}  // namespace tensorlaws
