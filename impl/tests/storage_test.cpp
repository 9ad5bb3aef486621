// What the laws cannot see: where the cells are, and what is allocated.

#include <gtest/gtest.h>

#include <cstdlib>
#include <new>

#include <tensorlaws/impl.hpp>

namespace {
int allocations = 0;
}

void* operator new(std::size_t size) { return operator new(size, std::align_val_t{16}); }

void* operator new(std::size_t size, std::align_val_t alignment) {
  ++allocations;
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
