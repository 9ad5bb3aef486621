// The six clauses of the spec's records ReshapeOutput and ReshapeWrite, on both sides.

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <tensorlaws/generators.hpp>
#include <tensorlaws/reference.hpp>

#include "properties/rapidcheck/twins.hpp"

namespace tensorlaws {
namespace {

/// A tensor and its reshape, on both sides.
struct Reshaped {
  Ints input;
  Ints dims;
  Twins original;
  Twins output;
};

Reshaped some_reshape() {
  const auto [input, dims] = *gen::reshape();
  const F32 padding = *gen::value();
  show(call("reshape", {twin_call(input, padding), dims}));
  Twins original = twins_of(input, padding);
  Twins output{ref::reshape(original.model, dims).value(),
               impl::reshape(impl::clone(original.fast), dims).value()};
  return {input, dims, std::move(original), std::move(output)};
}

RC_GTEST_PROP(reshape_output, dimensions_exact, ()) {
  const auto [input, dims, original, output] = some_reshape();
  RC_ASSERT(ref::dynamic_dimensions(output.model) == dims);
  RC_ASSERT(output.fast.shape().dims() == dims);
}

RC_GTEST_PROP(reshape_output, shape_exact, ()) {
  const auto [input, dims, original, output] = some_reshape();
  RC_ASSERT(same(ref::shape(dims), dims));
  RC_ASSERT(same(impl::Shape::make(dims), output.fast.shape()));
}

RC_GTEST_PROP(reshape_output, count, ()) {
  // The clause is about whatever is accepted, so half the targets only seem to have the count.
  const Ints input = *gen::shape();
  const Ints dims =
      *rc::gen::oneOf(gen::equal_count_target(input), gen::nearly_valid_target(input));
  show(call("reshape", {twin_call(input, 0.f), dims}));
  const auto [model, fast] = twins_of(input, 0.f);
  const auto expected = ref::reshape(model, dims);
  const auto output = impl::reshape(fast, dims);

  RC_ASSERT(agree(expected, output));
  if (!output) return;
  RC_ASSERT(ref::logical_numel(input) == ref::logical_numel(expected->dims));
  RC_ASSERT(ref::logical_numel(input) == output->shape().numel());
}

RC_GTEST_PROP(reshape_output, linear, ()) {
  const auto [input, dims, original, output] = some_reshape();
  const std::uint32_t index = *gen::raw_index(input);  // any U32, past the end too
  show(call("dynamic_observe", {Code("output"), index}));

  RC_ASSERT(ref::dynamic_observe(output.model, index) == ref::observe(original.model, index));
  RC_ASSERT(impl::observe(output.fast, index) == impl::observe(original.fast, index));
  RC_ASSERT(impl::observe(output.fast, index) == ref::observe(original.model, index));
}

RC_GTEST_PROP(reshape_write, written, ()) {
  const auto [input, target] = *gen::reshape({.empty_tensors = false});
  const F32 fill = *gen::value();
  const F32 value = *gen::value();
  const std::uint32_t index = *gen::flat_index(input);
  show(
      call("reshape_written", {input, index, value, target, index, call("filled", {input, fill})}));

  RC_ASSERT(ref::reshape_written(input, index, value, target, index, ref::filled(input, fill)) ==
            value);
  RC_ASSERT(impl::reshape_written(input, index, value, target, index, impl::filled(input, fill)) ==
            value);
}

RC_GTEST_PROP(reshape_write, frame, ()) {
  const auto [input, target] = *gen::reshape({.empty_tensors = false});
  const F32 fill = *gen::value();
  const F32 value = *gen::value();
  const std::uint32_t index = *gen::flat_index(input);

  for (const std::uint32_t other : {index - 1, index + 1, *gen::flat_index(input)}) {
    if (other == index || other >= ref::logical_numel(target)) continue;
    show(call("reshape_written",
              {input, index, value, target, other, call("filled", {input, fill})}));
    RC_ASSERT(ref::reshape_written(input, index, value, target, other, ref::filled(input, fill)) ==
              fill);
    RC_ASSERT(impl::reshape_written(input, index, value, target, other,
                                    impl::filled(input, fill)) == fill);
  }
}

// Outside the record's premises: a failed construction, and a refused write, reshape or read.
RC_GTEST_PROP(reshape_write, refusals, ()) {
  const Ints shape = *gen::shape();
  const Ints input =
      *rc::gen::weightedOneOf<Ints>({{4, rc::gen::just(shape)}, {1, gen::nearly_valid_shape()}});
  const Ints dims =
      *rc::gen::oneOf(gen::equal_count_target(shape), gen::nearly_valid_target(shape));
  const Ints named = *rc::gen::element(input, input, input, dims);
  const std::uint32_t index = *gen::raw_index(shape);
  const std::uint32_t other = *rc::gen::oneOf(rc::gen::just(index), gen::raw_index(shape));
  show(call("reshape_written",
            {named, index, F32{9.f}, dims, other, call("filled", {input, F32{7.f}})}));

  RC_ASSERT(impl::reshape_written(named, index, 9.f, dims, other, impl::filled(input, 7.f)) ==
            ref::reshape_written(named, index, 9.f, dims, other, ref::filled(input, 7.f)));
}

}  // namespace
}  // namespace tensorlaws
