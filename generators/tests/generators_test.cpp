// The generators reach what they aim at, stay within their options, and shrink to the minimum.

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <set>

#include <tensorlaws/generators.hpp>
#include <tensorlaws/reference/moves.hpp>
#include <tensorlaws/reference/shape.hpp>
#include <tensorlaws/reference/steps.hpp>

namespace tensorlaws {
namespace {

using detail::cell_count;

template <class T>
std::vector<T> sample(const rc::Gen<T>& gen) {
  std::vector<T> values;
  values.reserve(2000);
  for (std::uint64_t seed = 0; seed < 2000; ++seed) values.push_back(gen(rc::Random(seed)).value());
  return values;
}

/// Every distinct minimum that shrinking reaches from a failing value.
template <class T>
std::set<std::string> minima(const rc::Gen<T>& gen, auto fails) {
  std::set<std::string> found;
  for (std::uint64_t seed = 0; seed < 500; ++seed) {
    const auto tree = gen(rc::Random(seed));
    if (fails(tree.value()))
      found.insert(rc::toString(rc::shrinkable::findLocalMin(tree, fails).first));
  }
  return found;
}

TEST(Generators, ShapesReachTheEdgesAndKeepTheirOptions) {
  const auto shapes = sample(gen::shape());
  const auto share = [&](auto holds) { return std::ranges::count_if(shapes, holds); };
  EXPECT_GT(share([](const Ints& dims) { return dims.empty(); }), 50);
  EXPECT_GT(share([](const Ints& dims) { return cell_count(dims) == 0; }), 100);
  EXPECT_GT(share([](const Ints& dims) { return std::ranges::count(dims, 0xffff'ffff) > 0; }), 3);
  EXPECT_GT(share([](const Ints& dims) { return std::ranges::count(dims, 33) > 0; }), 3);

  const gen::ShapeOptions narrow{
      .min_rank = 2, .max_rank = 3, .max_extent = 9, .max_cells = 100, .empty_tensors = false};
  for (const auto& [input, target] : sample(gen::reshape(narrow))) {
    ASSERT_EQ(cell_count(input), cell_count(target));
    ASSERT_TRUE(target.size() == 2 || target.size() == 3);
    ASSERT_TRUE(cell_count(input) > 0 && cell_count(input) <= 100 && std::ranges::max(target) <= 9);
  }
}

TEST(Generators, ValuesCoverEveryClassWithBothSigns) {
  std::set<std::tuple<int, bool, bool>> classes;
  for (const F32 value : sample(gen::value())) {
    const bool signalling = std::isnan(value.value()) && (value.bits() & 0x0040'0000) == 0;
    classes.emplace(std::fpclassify(value.value()), std::signbit(value.value()), signalling);
  }
  EXPECT_EQ(classes.size(), 12U);
}

TEST(Generators, EveryPermutationIsDrawnAndFewAreTheIdentity) {
  const auto permutations = sample(gen::permutation(4));
  EXPECT_EQ(std::set(permutations.begin(), permutations.end()).size(), 24U);
  EXPECT_LT(std::ranges::count(permutations, Ints{0, 1, 2, 3}), 150);
}

TEST(Generators, NearlyValidTargetsWrapToTheCount) {
  std::set<int> widths;
  for (const Ints& dims : sample(gen::nearly_valid_target({2, 3}))) {
    std::uint64_t product = 1;
    for (const Int extent : dims) product *= extent;
    if (cell_count(dims) > 6 && static_cast<std::uint32_t>(product) == 6)
      widths.insert(product == 6 ? 64 : 32);
  }
  EXPECT_EQ(widths, (std::set{32, 64}));
}

TEST(Generators, ATileFaultShrinksToItsMinimumFromEverySeed) {
  const auto swaps_long_axes = [](const gen::Permute& request) {
    Ints long_axes = request.axes;
    std::erase_if(long_axes, [&](Int axis) { return request.input[axis] <= 8; });
    return !std::ranges::is_sorted(long_axes);
  };
  EXPECT_EQ(minima(gen::permute({.empty_tensors = false}), swaps_long_axes),
            std::set<std::string>{"[9, 9] permuted by [1, 0]"});
}

TEST(Generators, AReshapeShrinksBothShapesTogether) {
  EXPECT_EQ(minima(gen::reshape(),
                   [](const gen::Reshape& pair) {
                     return cell_count(pair.input) > 0 && pair.input.size() == 1 &&
                            pair.input[0] > 4;
                   }),
            std::set<std::string>{"[5] reshaped to [5]"});
}

TEST(Generators, ATargetKeepsItsCountAndItsOptions) {
  for (const Ints& target : sample(gen::equal_count_target(
           {7, 11, 13}, {.min_rank = 1, .max_rank = 2, .max_extent = 100}))) {
    ASSERT_EQ(target.size(), 2U);
    ASSERT_TRUE(cell_count(target) == 1001 && std::ranges::max(target) <= 100);
  }
  const Ints huge{Int{1} << 40, Int{1} << 40};
  for (const Ints& target : sample(gen::equal_count_target(huge))) {
    ASSERT_EQ(reference::logical_numel(target), reference::logical_numel(huge));
    ASSERT_TRUE(target.size() <= 4 && std::ranges::max(target) <= 0xffff'ffff);
  }
  EXPECT_THROW(gen::equal_count_target({101}, {.max_extent = 100}), std::invalid_argument);
}

TEST(Generators, IndicesHavePatternsAndKeepTheirOptions) {
  const auto lists = sample(gen::indices(40, {.min_count = 8, .max_count = 30}));
  const auto share = [&](auto holds) { return std::ranges::count_if(lists, holds); };
  const auto steps_by = [](Int step) {
    return [step](const Ints& list) {
      return std::ranges::adjacent_find(list, [&](Int a, Int b) { return b != a + step; }) ==
             list.end();
    };
  };
  for (const Int step : {-1, 0, 1}) EXPECT_GT(share(steps_by(step)), 15) << step;
  EXPECT_EQ(share([](const Ints& list) {
              return list.size() >= 8 && list.size() <= 30 && std::ranges::min(list) >= 0 &&
                     std::ranges::max(list) < 40;
            }),
            2000);
  for (const Ints& list : sample(gen::indices(9, {.distinct = true, .negative = true}))) {
    std::set<Int> positions;
    for (const Int entry : list) ASSERT_TRUE(positions.insert((entry + 9) % 9).second);
  }
  EXPECT_EQ(minima(gen::indices(40), [](const Ints& list) { return list.size() > 2; }),
            std::set<std::string>{"[0, 0, 0]"});
}

TEST(Generators, MasksReachAllNoneAndOneAndShrinkToOneEntry) {
  std::set<Int> counts;
  for (const Mask& mask : sample(gen::mask(200))) counts.insert(std::ranges::count(mask, 1));
  for (const Int count : {0, 1, 100, 199, 200}) EXPECT_TRUE(counts.contains(count)) << count;
  EXPECT_EQ(minima(gen::mask(200), [](const Mask& mask) { return mask[77] == 1; }).size(), 1U);
}

TEST(Generators, SubscriptsAreValidAndHaveEveryKindOfItem) {
  const reference::Tensor t = reference::filled({3, 4, 5}, 0.f).value();
  std::set<std::size_t> kinds;
  for (const Subscript& items : sample(gen::subscript(t.dims, true))) {
    ASSERT_TRUE(reference::replace(t, items, reference::subscript(t, items).value()));
    for (const SubscriptItem& one : items) kinds.insert(one.index());
  }
  EXPECT_EQ(kinds.size(), std::variant_size_v<SubscriptItem>);
  const auto adds_an_axis = [](const Subscript& items) {
    return std::ranges::any_of(
        items, [](const auto& one) { return std::holds_alternative<item::NewAxis>(one); });
  };
  EXPECT_EQ(minima(gen::subscript(t.dims), adds_an_axis), std::set<std::string>{"[None]"});
}

TEST(Generators, PicksAreValidAndShrinkToPlainIndices) {
  const reference::Tensor t = reference::filled({3, 4, 5}, 0.f).value();
  std::set<std::size_t> kinds;
  for (const PickItems& items : sample(gen::pick_items(t.dims, true))) {
    ASSERT_TRUE(reference::put(t, items, reference::pick(t, items).value())) << rc::toString(items);
    for (const PickItem& one : items) kinds.insert(one.index());
  }
  EXPECT_EQ(kinds.size(), std::variant_size_v<PickItem>);
  const auto has_two_entries = [](const PickItems& items) {
    const auto* index = items.empty() ? nullptr : std::get_if<item::IndexTensor>(&items[0]);
    return index != nullptr && index->indices.size() > 1;
  };
  EXPECT_EQ(minima(gen::pick_items(t.dims), has_two_entries),
            std::set<std::string>{"[[0, 0] as dense i64[2]]"});
}

TEST(Generators, WidthsAreWideOnlyOnRequest) {
  const auto widest = [](bool wide) {
    Int most = 0;
    for (const auto& [before, after] : sample(gen::widths({4}, PadMode::reflect, wide)))
      most = std::max({most, before[0], after[0]});
    return most;
  };
  EXPECT_EQ(widest(false), 3);
  EXPECT_GT(widest(true), 8);
  EXPECT_EQ(
      minima(gen::widths({4, 4}), [](const gen::Widths& widths) { return widths.after[1] > 1; }),
      std::set<std::string>{"[0, 0] before and [0, 2] after"});
}

TEST(Generators, OneWithNothingToGiveSaysSo) {
  EXPECT_THROW(gen::flat_index({0}), std::invalid_argument);
  EXPECT_THROW(gen::indices(0, {.min_count = 1}), std::invalid_argument);
  EXPECT_THROW(gen::shape({.min_rank = 5}), std::invalid_argument);
}

}  // namespace
}  // namespace tensorlaws
