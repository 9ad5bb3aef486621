// Every request within a small scope, on the reference, dense tensors and views.

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>

#include <tensorlaws/generators.hpp>
#include <tensorlaws/reference/layout.hpp>
#include <tensorlaws/reference/moves.hpp>

#include "properties/rapidcheck/twins.hpp"

namespace tensorlaws {
namespace {

/// Every list of `length` numbers from 0 to 3.
std::vector<Ints> lists_of(std::size_t length) {
  std::vector<Ints> lists(std::size_t{1} << 2 * length);
  for (std::size_t n = 0; n < lists.size(); ++n) {
    for (std::size_t k = length; k-- > 0;) lists[n].push_back(static_cast<Int>(n >> 2 * k & 3));
  }
  return lists;
}

/// Rank up to 4, with extents 0 to 3.
std::vector<Ints> small_shapes() {
  std::vector<Ints> shapes;
  for (std::size_t rank = 0; rank <= 4; ++rank)
    std::ranges::copy(lists_of(rank), std::back_inserter(shapes));
  return shapes;
}

/// `operation` takes a tensor of either side, and finds that side's function by its namespace.
bool all_agree(const Twins& twins, auto operation) {
  const auto expected = operation(twins.model);
  return agree(expected, operation(twins.fast)) && agree(expected, operation(twins.fast.view()));
}

TEST(exhaustive, every_reshape_between_small_shapes) {
  int accepted = 0;
  int refused = 0;
  const std::vector<Ints> shapes = small_shapes();
  for (const Ints& input : shapes) {
    const Twins twins = twins_of(input, 7.f);
    for (const Ints& dims : shapes) {
      ASSERT_TRUE(all_agree(twins, [&](const auto& t) { return reshape(t, dims); }))
          << call("reshape", {twin_call(input, 7.f), dims}).text;
      ++(ref::reshape(twins.model, dims) ? accepted : refused);
    }
  }
  EXPECT_EQ(accepted, 49'795);
  EXPECT_EQ(accepted + refused, 341 * 341);
}

TEST(exhaustive, every_permutation_of_small_shapes) {
  int cases = 0;
  for (const Ints& input : small_shapes()) {
    const Twins twins = twins_of(input, 7.f);
    Ints axes(input.size());
    std::iota(axes.begin(), axes.end(), 0);
    do {
      ASSERT_TRUE(all_agree(twins, [&](const auto& t) { return permute(t, axes); }))
          << call("permute", {twin_call(input, 7.f), axes}).text;
      ++cases;
    } while (std::ranges::next_permutation(axes).found);
  }
  EXPECT_EQ(cases, 6'565);
}

TEST(exhaustive, every_index_of_small_shapes) {
  int cases = 0;
  for (const Ints& input : small_shapes()) {
    Twins twins = twins_of(input, 7.f);
    auto& [model, fast] = twins;
    std::uint32_t index = 0;
    for (const Ints& at : lists_of(input.size())) {
      SCOPED_TRACE(call("read", {twin_call(input, 7.f), at}).text);
      ASSERT_TRUE(impl::read(fast, at) == ref::read(model, at));
      if (!ref::read(model, at)) continue;
      ASSERT_TRUE(ref::read(model, at) == F32::from_bits(index));
      ASSERT_TRUE(impl::read_flat(fast, index) == F32::from_bits(index));
      ASSERT_TRUE(impl::unflatten(fast.shape(), index++) == at);
      impl::Tensor written = impl::clone(fast);
      ASSERT_TRUE(impl::write(written, at, 9.f));
      ASSERT_TRUE(agree(ref::write(model, at, 9.f), Result<impl::Tensor>(std::move(written))));
      ++cases;
    }
    // Twice round the largest capacity.
    for (index = 0; index < 256; ++index)
      ASSERT_EQ(impl::observe(fast, index), ref::observe(model, index));
  }
  EXPECT_EQ(cases, 1'555);
}

TEST(exhaustive, every_slice_of_short_axes) {
  std::vector<std::optional<Int>> bounds{std::nullopt};
  for (Int bound = -7; bound <= 7; ++bound) bounds.emplace_back(bound);
  int cases = 0;
  for (Int extent = 0; extent <= 5; ++extent) {
    const Twins twins = twins_of({extent}, 7.f);
    for (const auto start : bounds) {
      for (const auto stop : bounds) {
        for (Int step = -7; step <= 7; ++step, ++cases) {
          ASSERT_TRUE(all_agree(twins, [&](const auto& t) {
            return slice(t, 0, start, stop, step);
          })) << testing::PrintToString(std::tuple(extent, start, stop, step));
        }
      }
    }
  }
  EXPECT_EQ(cases, 23'040);
}

TEST(exhaustive, every_subscript_of_up_to_three_items) {
  using namespace item;
  const Subscript items{Int{0},
                        Int{-1},
                        Int{2},
                        Slice{},
                        Slice{1},
                        Slice{{}, {}, -2},
                        Slice{{}, {}, 0},
                        List{},
                        List{{1, 0}},
                        List{{0, -2}},
                        List{{-3}},
                        Masked{{0, 1}},
                        Masked{{1, 0, 1}},
                        NewAxis{},
                        Ellipsis{}};
  std::vector<Subscript> subscripts{{}};
  for (std::size_t k = 0; subscripts[k].size() < 3; ++k) {
    for (const SubscriptItem& one : items)
      subscripts.emplace_back(Subscript(subscripts[k])).push_back(one);
  }
  int cases = 0;
  for (const Ints& input : small_shapes()) {
    if (input.size() > 3) continue;
    const Twins twins = twins_of(input, 7.f);
    for (const Subscript& request : subscripts) {
      const auto shown = [&] { return rc::toString(std::pair(input, request)); };
      ASSERT_TRUE(all_agree(twins, [&](const auto& t) { return subscript(t, request); }))
          << shown();
      const auto picked = ref::subscript(twins.model, request);
      const Twins source = twins_of(picked ? picked->dims : input, 7.f);
      ASSERT_TRUE(agree(ref::replace(twins.model, request, source.model),
                        impl::replace(twins.fast, request, source.fast)))
          << shown();
      ++cases;
    }
  }
  EXPECT_EQ(cases, 85 * 3'616);
}

TEST(exhaustive, every_pick_and_put_of_up_to_three_items) {
  using namespace item;
  const PickItems items{Int{-1},
                        Slice{},
                        Slice{{}, {}, -2},
                        IndexTensor{{}, {1}},
                        IndexTensor{{0}, {}},
                        IndexTensor{{1}, {-1}},
                        IndexTensor{{2}, {1, 0}},
                        IndexTensor{{2, 1}, {0, -2}},
                        IndexTensor{{3}, {0, 2, 1}},
                        MaskTensor{{}, {1}},
                        MaskTensor{{2}, {0, 1}},
                        MaskTensor{{3}, {1, 0, 1}},
                        MaskTensor{{2, 3}, {0, 1, 0, 0, 0, 1}},
                        NewAxis{},
                        Ellipsis{}};
  std::vector<PickItems> requests{{}};
  for (std::size_t k = 0; requests[k].size() < 3; ++k) {
    for (const PickItem& one : items) requests.emplace_back(PickItems(requests[k])).push_back(one);
  }
  int cases = 0;
  int placed = 0;
  for (const Ints& input : small_shapes()) {
    if (input.size() > 3) continue;
    const Twins twins = twins_of(input, 7.f);
    for (const PickItems& request : requests) {
      const auto shown = [&] { return rc::toString(std::pair(input, request)); };
      ASSERT_TRUE(all_agree(twins, [&](const auto& t) { return pick(t, request); })) << shown();
      const auto picked = ref::pick(twins.model, request);
      for (const Ints& dims : {picked ? picked->dims : input, Ints{}, Ints{2, 1}}) {
        const Twins source = twins_of(dims, 7.f);
        const auto expected = ref::put(twins.model, request, source.model);
        impl::Tensor target = impl::clone(twins.fast);
        const auto done = impl::put(target, request, source.fast);
        ASSERT_TRUE(done ? expected.has_value() : !expected && expected.error() == done.error())
            << shown();
        ASSERT_TRUE(agree(expected.value_or(twins.model), Result<impl::Tensor>(std::move(target))))
            << shown();
        ASSERT_TRUE(agree(ref::put_copy(twins.model, request, source.model),
                          impl::put_copy(twins.fast, request, source.fast)))
            << shown();
        placed += done && !picked->cells.empty() ? 1 : 0;
      }
      ++cases;
    }
  }
  EXPECT_EQ(cases, 85 * 3'616);
  EXPECT_GT(placed, 10'000);
}

TEST(exhaustive, every_triangle_of_small_shapes) {
  for (const Ints& input : small_shapes()) {
    const Twins twins = twins_of(input, 7.f);
    for (const Int diagonal : Ints{INT64_MIN, -4, -3, -2, -1, 0, 1, 2, 3, 4, INT64_MAX}) {
      for (const bool upper : {false, true}) {
        ASSERT_TRUE(all_agree(twins, [&](const auto& t) { return triangle(t, upper, diagonal); }))
            << testing::PrintToString(std::tuple(input, upper, diagonal));
      }
    }
  }
}

TEST(exhaustive, every_pad_of_small_matrices) {
  const Ints widths{0, 1, 2, 3, 4, 7};
  std::vector<Ints> sides;
  for (const Int first : widths) {
    for (const Int second : widths) sides.push_back({first, second});
  }
  int cases = 0;
  for (const Ints& input : lists_of(2)) {
    const Twins twins = twins_of(input, 7.f);
    for (const auto mode : {PadMode::constant, PadMode::edge, PadMode::reflect, PadMode::wrap}) {
      for (const Ints& before : sides) {
        for (const Ints& after : sides) {
          ASSERT_TRUE(all_agree(twins, [&](const auto& t) {
            return pad(t, before, after, mode, 9.f);
          })) << testing::PrintToString(std::tuple(input, before, after, detail::name_of(mode)));
          ++cases;
        }
      }
    }
  }
  EXPECT_EQ(cases, 82'944);
}

TEST(exhaustive, every_roll_of_small_shapes) {
  Ints shifts{INT64_MIN, INT64_MIN + 1, INT32_MIN, INT32_MAX, Int{1} << 32, INT64_MAX};
  for (Int shift = -7; shift <= 7; ++shift) shifts.push_back(shift);
  int cases = 0;
  for (const Ints& input : small_shapes()) {
    const Twins twins = twins_of(input, 7.f);
    for (Int axis = -5; axis <= 4; ++axis) {
      for (const Int shift : shifts) {
        ASSERT_TRUE(all_agree(twins, [&](const auto& t) { return roll(t, axis, shift); }))
            << call("roll", {twin_call(input, 7.f), axis, shift}).text;
        ++cases;
      }
    }
  }
  EXPECT_EQ(cases, 71'610);
}

}  // namespace
}  // namespace tensorlaws
