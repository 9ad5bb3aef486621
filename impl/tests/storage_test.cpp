// What the laws cannot see: where the cells are, and what is allocated.

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <new>

#include <tensorlaws/impl.hpp>

namespace {
int allocations = 0;
std::size_t largest = 0;
}  // namespace

void* operator new(std::size_t size) { return operator new(size, std::align_val_t{16}); }

void* operator new(std::size_t size, std::align_val_t alignment) {
  ++allocations;
  largest = std::max(largest, size);
  void* memory = nullptr;
  if (posix_memalign(&memory, static_cast<std::size_t>(alignment), size) != 0)
    throw std::bad_alloc();
  return memory;
}

void operator delete(void* memory) noexcept { operator delete(memory, std::align_val_t{16}); }
void operator delete(void* memory, std::size_t /*size*/) noexcept { operator delete(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::align_val_t /*alignment*/) noexcept {
  std::free(memory);
}

namespace tensorlaws::impl {
namespace {

TEST(Storage, TheReshapeOfAnRvalueKeepsItsAlignedBuffer) {
  Tensor t = filled({2, 3}, 7.f).value();
  const F32* cells = t.data();
  EXPECT_EQ(reinterpret_cast<std::uintptr_t>(cells) % 64, 0U);
  EXPECT_NE(reshape(t, {3, 2})->data(), cells);
  EXPECT_FALSE(reshape(std::move(t), {4}));
  // NOLINTNEXTLINE(bugprone-use-after-move): a refusal leaves it as it was.
  EXPECT_EQ(reshape(std::move(t), {3, 2})->data(), cells);
}

TEST(Storage, ATensorThatIsMovedFromIsEmpty) {
  Tensor t = filled({2, 3}, 7.f).value();
  const Tensor taker = std::move(t);
  // NOLINTBEGIN(bugprone-use-after-move)
  EXPECT_EQ(t.shape().dims(), Ints{0});
  EXPECT_EQ(read_flat(t, 0).error(), Error::out_of_bounds);
  EXPECT_EQ(clone(t).shape().numel(), 0U);
  // NOLINTEND(bugprone-use-after-move)
  EXPECT_EQ(read_flat(taker, 5), F32{7.f});
}

TEST(Storage, AViewOutlivesItsTensor) {
  const View last = select(from_values({3}, {1.f, 2.f, 3.f})->view(), 0, -1).value();
  EXPECT_EQ(read(last, {}), F32{3.f});
}

TEST(Storage, AReshapeSharesWhereStridesCanExpressIt) {
  const Tensor t = filled({4, 1, 6}, 0.f).value();
  const View gappy = slice(t.view(), 2, {}, {}, 2).value();
  EXPECT_EQ(reshape(gappy, {2, 6})->data(), t.data());
  EXPECT_EQ(reshape(transpose(t.view(), 0, 2).value(), {2, 3, 2, 2})->data(), t.data());
  EXPECT_NE(reshape(narrow(t.view(), 2, 0, 3).value(), {12})->data(), t.data());
}

TEST(Storage, RefusalsAndViewsAllocateNothing) {
  const Tensor t = filled({2, 3}, 7.f).value();
  const Ints wraps{65536, 65536};
  const Ints repeated{0, 0};
  const Ints swapped{1, 0};
  const Cells one{1.f};
  const int before = allocations;
  const bool any_accepted = filled(wraps, 0.f) || from_values(wraps, one) || reshape(t, wraps) ||
                            permute(t, repeated) || broadcast_to(t, wraps) || read(t, wraps) ||
                            slice(t, 0, {}, {}, 0);
  const bool viewed = permute(t.view(), swapped) && flip(t.view(), 0);
  EXPECT_EQ(allocations, before);
  EXPECT_FALSE(any_accepted);
  EXPECT_TRUE(viewed);
  EXPECT_GT((clone(t), allocations), before);
}

TEST(Storage, ARefusedMoveAllocatesAndWritesNothing) {
  const Tensor t = filled({2, 3}, 7.f).value();
  const std::vector<View> unlike{t, filled({3, 2}, 7.f).value()};
  const Ints dims{2, 3}, last_is_outside{0, 1, 2, 0, 1, 3}, twice{0, 1, 2, 0, 1, -2},
      huge{65536, 65536};
  const Subscript outside{item::List{{0, 2}}}, repeated{item::List{{0, -2}}};
  const PickItems second_is_outside{item::IndexTensor{{1}, {0}}, item::IndexTensor{{1}, {3}}};
  const Mask too_short(5);
  std::vector<F32> out(6, 1.f);
  const int before = allocations;
  const bool any_accepted =
      index_select(t, 1, last_is_outside) || gather(t, 1, dims, last_is_outside) ||
      gather(t, 1, dims, last_is_outside, out) || scatter(t, 1, twice, t) ||
      scatter(t, 1, twice, t, out) || subscript(t, outside) || replace(t, repeated, t) ||
      replace(t, repeated, t, out) || split(t, 1, dims) || concat(unlike, 0) || stack(unlike, 0) ||
      pad(t, huge, huge, PadMode::wrap) || tile(t, huge) || repeat(t, 1, huge) || roll(t, 2, 1) ||
      where(t, too_short, t) || where(t, too_short, t, out) || pick(t, second_is_outside) ||
      put_copy(t, second_is_outside, t, out);
  EXPECT_EQ(allocations, before);
  EXPECT_FALSE(any_accepted);
  EXPECT_EQ(out, std::vector<F32>(6, 1.f));
}

TEST(Storage, AMoveGivesTheSameCellsInTheCallersBuffer) {
  const Tensor t = from_values({2, 3}, {1.f, 2.f, 3.f, 4.f, 5.f, 6.f}).value();
  const View v = flip(t.view(), 1).value();
  const auto expect_same = [](const char* name, auto move) {
    const auto made = move().value();
    std::vector<F32> expected(made.shape().numel()), out(expected.size() + 1, 9.f);
    ASSERT_TRUE(copy_to(made, expected));
    EXPECT_EQ(move(std::span(out)).error(), Error::value_count_mismatch) << name;
    EXPECT_EQ(move(std::span(out).first(expected.size())).value(), made.shape()) << name;
    expected.emplace_back(9.f);
    EXPECT_EQ(out, expected) << name;
  };
  const Ints rows{2, 0, 1, 1, 2, 0};
  const Subscript items{item::List{{1, 0}}};
  expect_same("index_select", [&](auto... out) { return index_select(v, 1, rows, out...); });
  expect_same("gather", [&](auto... out) { return gather(v, 1, {2, 3}, rows, out...); });
  expect_same("scatter", [&](auto... out) { return scatter(t, 1, rows, v, out...); });
  expect_same("subscript", [&](auto... out) { return subscript(v, items, out...); });
  expect_same("replace", [&](auto... out) { return replace(t, items, v, out...); });
  expect_same("concat", [&](auto... out) { return concat({t, v}, 1, out...); });
  expect_same("stack", [&](auto... out) { return stack({t, v}, 1, out...); });
  expect_same("pad",
              [&](auto... out) { return pad(v, {1, 2}, {0, 4}, PadMode::reflect, F32{}, out...); });
  expect_same("tile", [&](auto... out) { return tile(v, {2, 3}, out...); });
  expect_same("repeat", [&](auto... out) { return repeat(v, 1, {2, 0, 1}, out...); });
  expect_same("roll", [&](auto... out) { return roll(v, 1, -1, out...); });
  expect_same("where", [&](auto... out) { return where(t, {1, 0, 0, 1, 1, 0}, v, out...); });
  const PickItems swapped{item::IndexTensor{{2}, {1, 0}}};
  expect_same("pick", [&](auto... out) { return pick(v, swapped, out...); });
  expect_same("put_copy", [&](auto... out) { return put_copy(t, swapped, v, out...); });
  expect_same("triangle", [&](auto... out) { return triangle(v, true, 1, out...); });
}

TEST(Storage, AFewIndicesAlongAHugeAxisAreCheckedWithNoTableOfIt) {
  View huge = broadcast_to(filled({1}, 7.f, wide_limits)->view(), {0xffff'ffff}).value();
  const PickItems last_twice{item::IndexTensor{{3}, {-1, 5, 0xffff'fffe}}};
  largest = 0;
  EXPECT_EQ(put(huge, last_twice, filled({}, 1.f).value()).error(), Error::duplicate_index);
  EXPECT_LT(largest, 4096U);
}

TEST(Storage, ACopyNeedsABufferOfTheRightSize) {
  std::vector<F32> five(5);
  EXPECT_EQ(copy_to(filled({2, 3}, 7.f).value(), five).error(), Error::value_count_mismatch);
}

TEST(Storage, NoLimitsAreStillTheWideOnes) {
  EXPECT_EQ(filled({65536, 65536}, 0.f, no_limits).error(), Error::capacity_exceeded);
  EXPECT_EQ(filled(Ints(9, 1), 0.f, no_limits).error(), Error::rank_exceeded);
  EXPECT_EQ(logical_numel({-1}), std::nullopt);
}

}  // namespace
}  // namespace tensorlaws::impl
