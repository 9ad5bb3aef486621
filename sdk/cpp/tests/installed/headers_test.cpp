// Uses the documented names, through the installed headers alone.

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <map>
#include <sstream>

#include <tensorlaws/generators.hpp>
#include <tensorlaws/gtest.hpp>
#include <tensorlaws/impl.hpp>
#include <tensorlaws/reference.hpp>

namespace {

using namespace tensorlaws;
namespace ref = reference;
using List = std::span<const Int>;

TEST(Api, Vocabulary) {
  EXPECT_EQ(F32::from_bits(0x3fc00000).value(), 1.5f);
  EXPECT_EQ(F32{1.5f}.bits(), 0x3fc00000U);
  EXPECT_EQ(to_string(F32{1.5f}), "1.5 (0x3fc00000)");
  EXPECT_EQ(to_string(Error::zero_step), "zero_step");
  EXPECT_EQ(Result<int>(refuse(Error::zero_step)).error(), Error{19});
  EXPECT_EQ(Cells(pattern_cells("counting", 2, 0)).list, (std::vector<F32>{1.f, 2.f}));
  EXPECT_EQ(spec_limits, (Limits{.rank = 4, .extent = 4294967295, .elements = 1048576}));
  EXPECT_NE(wide_limits, no_limits);
  EXPECT_NE(Profile::spec(), Profile::wide());
  EXPECT_EQ(Aliasing::all(Alias::always).clone, Alias::never);
  EXPECT_EQ(Profile::views(),
            (Profile{.min_rank = 0,
                     .max_rank = 8,
                     .min_argument = INT64_MIN,
                     .max_argument = INT64_MAX,
                     .empty_tensors = true,
                     .negative_positions = true,
                     .negative_steps = true,
                     .inferred_extent = true,
                     .invalid_requests = true,
                     .overlapping_assign = true,
                     .error_codes = true,
                     .limits = wide_limits,
                     .aliasing = Profile::views().aliasing,
                     .integers_as_indices = true,
                     .index_dtypes = {IndexType::i64, IndexType::i32, IndexType::i16, IndexType::i8,
                                      IndexType::u8}}));
}

TEST(Api, ErrorCodes) {
  using enum Error;
  const std::map<int, Error> codes{{1, rank_exceeded},
                                   {2, capacity_exceeded},
                                   {3, coordinate_rank_mismatch},
                                   {4, coordinate_out_of_bounds},
                                   {5, flat_index_out_of_bounds},
                                   {6, incompatible_broadcast},
                                   {8, out_of_bounds},
                                   {10, value_count_mismatch},
                                   {12, axes_length_mismatch},
                                   {13, axis_out_of_bounds},
                                   {14, duplicate_axis},
                                   {15, element_count_mismatch},
                                   {17, repeated_inferred},
                                   {18, ambiguous_inferred},
                                   {19, zero_step},
                                   {20, out_of_range},
                                   {100, not_broadcastable},
                                   {200, negative_extent},
                                   {201, extent_too_large},
                                   {202, not_unit_axis},
                                   {203, shape_mismatch}};
  for (const auto& [number, error] : codes) EXPECT_EQ(Refused(error).code, number);
  EXPECT_EQ(Refused().code, 0);
  EXPECT_EQ(Unsupported{"why"}.reason, "why");
}

TEST(Api, Printing) {
  std::ostringstream text;
  text << Error::zero_step << F32{1.5f} << gen::Reshape{{41}, {42}} << gen::Permute{{43}, {0}}
       << gen::Slice{44, {}, 1};
  for (const char* part : {"zero_step", "1.5", "41", "42", "43", "44"})
    EXPECT_NE(text.str().find(part), std::string::npos) << part;

  const testing::Matcher<std::vector<F32>> matcher = HasCellsOf(ref::filled({1}, 7.f).value());
  EXPECT_NE(testing::DescribeMatcher<std::vector<F32>>(matcher),
            testing::DescribeMatcher<std::vector<F32>>(matcher, true));
  EXPECT_THAT(std::vector<F32>{7.f}, matcher);
}

TEST(Api, CellsComeFromAnyRange) {
  std::array<float, 2> floats{1.f, 2.f};
  const std::vector<F32> cells{1.f, 2.f};
  for (const Cells& given : {Cells{1.f, 2.f}, Cells(floats), Cells(std::span<float>(floats)),
                             Cells(std::span<const F32>(cells)), Cells(cells)}) {
    EXPECT_EQ(given.list, cells);
  }
}

TEST(Api, EachLimitsArgument) {
  const Ints five(5, 1);
  const Limits none{.rank = 0};
  const impl::Shape shape = impl::Shape::make({1, 1, 1, 1, 1}, wide_limits).value();
  EXPECT_TRUE(ref::shape(five, wide_limits) && ref::numbered(five, wide_limits));
  EXPECT_TRUE(ref::from_values(five, {1.f}, wide_limits) &&
              impl::from_values(five, {1.f}, wide_limits));
  EXPECT_TRUE(ref::broadcast_shapes(five, {}, wide_limits));
  EXPECT_TRUE(*impl::broadcast_shapes(shape, shape, wide_limits) == shape);
  EXPECT_TRUE(ref::maps::reshape({2048, 1024}, {-1}) &&
              ref::maps::narrow({1}, 0, 0, 1, wide_limits));
  EXPECT_FALSE(ref::maps::reshape({}, {1}, none) || ref::maps::unsqueeze({}, 0, none) ||
               ref::maps::broadcast_to({}, {1}, none));
}

TEST(Api, Shapes) {
  const impl::Shape shape = impl::Shape::make(Ints{2, 3}, wide_limits).value();
  EXPECT_TRUE(shape.rank() == 2 && shape[1] == 3 && shape.numel() == 6 && impl::max_rank == 8);
  EXPECT_EQ(ref::shape({2, 3}).value(), shape.dims());
  EXPECT_EQ(ref::logical_numel({2, 3}), ref::Nat(impl::logical_numel({2, 3}).value()));
  EXPECT_EQ(ref::flatten({2, 3}, {1, 1}).value(), impl::U32{impl::flatten(shape, {1, 1}).value()});
  EXPECT_EQ(ref::unflatten({2, 3}, 4).value(), impl::unflatten(shape, 4).value());
  EXPECT_EQ(ref::broadcast_shapes({2, 3}, {}).value(),
            impl::broadcast_shapes(shape, impl::Shape()).value().dims());
}

TEST(Api, Maps) {
  namespace maps = ref::maps;
  const Ints dims{2, 1};
  for (const maps::Map& map :
       {*maps::permute(dims, {1, 0}), *maps::transpose(dims, 0, 1),
        *maps::broadcast_to(dims, {2, 2}), *maps::slice(dims, 0, 0, {}, 1),
        *maps::narrow(dims, 0, 0, 1), *maps::select(dims, 0, 0), *maps::flip(dims, 1)}) {
    EXPECT_EQ(map.source(Ints(map.dims.size(), 0)), (Ints{0, 0}));
  }
  EXPECT_EQ(*maps::reshape(dims, {-1}), *maps::squeeze(dims, 1));
  EXPECT_EQ(*maps::unsqueeze({2}, 1), dims);
}

/// Both sides have these under the same names.
auto chain(const auto& t) {
  const auto wide = broadcast_to(unsqueeze(t, 0).value(), {2, 2, 3}).value();
  const auto turned = transpose(permute(wide, {2, 0, 1}).value(), 0, 2).value();
  const auto part =
      narrow(slice(flip(turned, 2).value(), 2, 1, std::nullopt, 1).value(), 1, 0, 1).value();
  return reshape(select(squeeze(part, 1).value(), 0, -1).value(), {1, 2}).value();
}

TEST(Api, Tensors) {
  const ref::Tensor model =
      chain(clone(ref::from_values({2, 3}, {1.f, 2.f, 3.f, 4.f, 5.f, 6.f}).value()));
  impl::Tensor fast =
      chain(clone(impl::from_values({2, 3}, std::vector<float>{1, 2, 3, 4, 5, 6}).value()));
  std::vector<F32> cells(2);
  const impl::View view = fast.view();
  EXPECT_TRUE(impl::copy_to(impl::flip(view, 0).value(), cells));
  EXPECT_TRUE(matches(view.shape().dims(), cells, model));
  EXPECT_TRUE(HasCellsOf(model).MatchAndExplain({5.f, 4.f}, nullptr));
  EXPECT_TRUE(view.padding() == model.padding && view.limits() == model.limits);
  impl::strided_copy(view.data(), view.strides(), &cells[1], Ints{0, -1}, model.dims);
  EXPECT_TRUE(
      is_gathered_from(cells, model.cells, ref::flip(ref::numbered({2}).value(), 0).value()));

  EXPECT_EQ(*ref::read(model, {0, 1}), *impl::read(fast, {0, 1}));
  EXPECT_EQ(*ref::read_flat(model, 0), *impl::read_flat(fast, 0));
  EXPECT_EQ(ref::observe(model, 3), impl::observe(fast, 3));
  EXPECT_EQ(ref::dynamic_observe(model, 1), impl::checked_observe(fast, 1));
  EXPECT_EQ(ref::checked_observe(model, 2), std::nullopt);
  EXPECT_TRUE(impl::write(fast, {0, 0}, 1.f) && impl::write_flat(fast, 1, 2.f) &&
              impl::assign(fast, view));
  EXPECT_EQ(*ref::assign(*ref::write(model, {0, 0}, 1.f), *ref::write_flat(model, 0, 5.f)), model);
  EXPECT_EQ(ref::dynamic_dimensions(model), (Ints{1, 2}));
  EXPECT_EQ(ref::reshape_written({2}, 0, 9.f, {2}, 1, ref::filled({2}, 7.f, spec_limits)),
            impl::reshape_written({2}, 0, 9.f, {2}, 1, impl::filled({2}, 7.f, spec_limits)));
}

TEST(Api, ViewsShareAndTensorsDoNot) {
  impl::Tensor t = impl::filled({2, 3}, 7.f).value();
  const impl::Tensor copy = impl::reshape(std::as_const(t), {6}).value();
  impl::View part = chain(t.view());
  EXPECT_TRUE(impl::assign(part, impl::filled({1, 2}, 1.f).value()));
  EXPECT_TRUE(impl::write(part, {0, 0}, 2.f) && impl::write_flat(part, 1, 3.f));
  *part.data() = 4.f;
  t.data()[5] = 5.f;
  EXPECT_EQ(std::vector(t.data() + 3, t.data() + 6), (std::vector<F32>{3.f, 4.f, 5.f}));
  EXPECT_EQ(*copy.data(), F32{7.f});
  EXPECT_TRUE(copy.strides()[0] == 1 && copy.shape().numel() == 6 && copy.padding() == F32{7.f} &&
              copy.limits() == spec_limits);
}

RC_GTEST_PROP(Api, Generators, ()) {
  const gen::ShapeOptions options{
      .min_rank = 1, .max_rank = 3, .max_extent = 9, .max_cells = 99, .empty_tensors = false};
  const Ints dims = *gen::shape(options);
  const ref::Tensor t = ref::from_values(dims, *gen::values(dims)).value();
  const gen::Slice bounds = *gen::slice(dims[0]);
  const gen::Reshape pair = *gen::reshape(options);
  const gen::Permute turn = *gen::permute(options);
  RC_ASSERT(ref::write(t, *gen::coordinate(dims), *gen::value()).has_value());
  RC_ASSERT(ref::checked_observe(t, *gen::flat_index(dims)).has_value());
  RC_ASSERT(ref::observe(t, *gen::raw_index(dims)).has_value());
  RC_ASSERT(ref::reshape(t, *gen::equal_count_target(dims, options)).has_value());
  RC_ASSERT(ref::permute(t, *gen::permutation(dims.size())).has_value());
  RC_ASSERT(ref::slice(t, 0, bounds.start, bounds.stop, bounds.step).has_value());
  RC_ASSERT(ref::logical_numel(pair.input) == ref::logical_numel(pair.target));
  RC_ASSERT(turn.input.size() == turn.axes.size());
  for (const auto& requests :
       {gen::nearly_valid_shape(spec_limits), gen::nearly_valid_target(dims),
        gen::nearly_valid_permutation(dims.size()), gen::nearly_valid_coordinate(dims)}) {
    const Ints request = *requests;
    RC_ASSERT(ref::shape(request).has_value() == impl::Shape::make(request).has_value());
  }
}

TEST(Api, Kernels) {
  EXPECT_TRUE(check_permute<float>(
      {0}, [](const float* in, float* out, List dims) { std::copy_n(in, dims[0], out); },
      {.alignment = 8}));
  const KernelOptions options{.rank = 1,
                              .extents = {{0, 1}},
                              .alignment = 16,
                              .positive_strides = true,
                              .dense_last_axis = true};
  EXPECT_TRUE(check_strided_copy<char>(
      [](const char* in, List, char* out, List, List) { *out = *in; }, options));
}

RC_GTEST_PROP(Api, Moves, ()) {
  const Ints dims{3, 4};
  const ref::Tensor t = ref::from_values(dims, *gen::values(dims)).value();
  const impl::Tensor fast = impl::from_values(dims, t.cells).value();
  const Ints rows =
      *gen::indices(3, {.min_count = 1, .max_count = 3, .distinct = true, .negative = true});
  const gen::Widths widths = *gen::widths(dims, PadMode::wrap, true);
  const Mask mask = *gen::mask(12);
  const Subscript items = *gen::subscript(dims, true);
  const Subscript each_kind{Int{0},
                            item::NewAxis{},
                            item::Ellipsis{},
                            item::Slice{.start = 1, .stop = 2, .step = 1},
                            item::List{.indices = {0}},
                            item::Masked{.mask = {1}}};
  RC_ASSERT(ref::subscript(t, each_kind).error() == Error::bad_subscript);
  RC_ASSERT(ref::index_select(t, 0, rows)->dims ==
            impl::index_select(fast, 0, rows)->shape().dims());
  RC_ASSERT(ref::subscript(t, items)->dims == impl::subscript(fast.view(), items)->shape().dims());
  RC_ASSERT(ref::pad(t, widths.before, widths.after, PadMode::wrap)->dims ==
            impl::pad(fast, widths.before, widths.after, PadMode::wrap)->shape().dims());
  std::vector<F32> out(12);
  RC_ASSERT(impl::where(fast, mask, fast, out).has_value());
  RC_ASSERT(out == t.cells);
}

/// An element type, options, and the fields of a profile that rule out values.
template <class T>
struct Typed {
  using Element = T;
  using Tensor = std::vector<T>;

  static Profile profile() {
    return {.min_rank = 1,
            .max_rank = 1,
            .invalid_requests = false,
            .nans = false,
            .negative_zero = false,
            .subnormals = false,
            .huge_empty_shapes = false};
  }
  static std::vector<Option> options() {
    return {{"chunk", {64, 1}}, {"order", {"C", "F"}}, {"fast", {false, true}}};
  }
  void begin(const Choices& choices) {
    const OptionValue& order = choices.values.at("order");
    EXPECT_EQ(order, OptionValue(choices.text("order")));
    if (choices.integer("chunk") == 1 && choices.flag("fast"))
      throw Unsupported{"a fast chunk of 1"};
  }

  Tensor from_values(List /*dims*/, std::span<const T> values) {
    return {values.begin(), values.end()};
  }
  Ints dims(const Tensor& t) { return {std::ssize(t)}; }
  Tensor values(const Tensor& t) { return t; }
};

TEST(Api, SliceRange) {
  const SliceRange range = slice_range(5, std::nullopt, -9, -2);
  EXPECT_EQ(range, (SliceRange{.first = 4, .count = 3, .step = -2}));
  EXPECT_EQ(range.last(), 0);
}

TEST(Api, AnyKernel) {
  static_assert(F16{0x3c00}.bits == 0x3c00 && BF16{1} == BF16{1});
  const auto body = [](KernelCase<F16>& k) {
    const Int count = k.extent("count");
    const Int spare = k.integer("spare", 0, 3);
    const KernelCase<F16>::Input in = k.input({count});
    F16* out =
        k.output(ref::pad(in.model, {0}, {spare}, PadMode::constant, k.constant(F16{7})).value());
    std::fill_n(std::copy_n(in.data, count, out), spare, F16{7});
  };
  EXPECT_TRUE(check_kernel<F16>(body, {.alignment = 16}));
}

}  // namespace

TENSORLAWS_SUITE(TypedAsBool, Typed<bool>);
