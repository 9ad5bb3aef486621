// Every request within a small scope, on the reference, dense tensors and views.

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>

#include <tensorlaws/reference/layout.hpp>

#include "properties/functions/twins.hpp"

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

}  // namespace
}  // namespace tensorlaws
