#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <tensorlaws/generators.hpp>
#include <tensorlaws/reference.hpp>

namespace gen = tensorlaws::gen;
namespace ref = tensorlaws::reference;

TEST(Oracle, GivesTheExpectedValues) {
  ref::Nat count = ref::logical_numel({65536, 65536, 65536, 65536});  // 2^64, exactly
  auto grid = ref::from_values({2, 3}, {1.f, 2.f, 3.f, 4.f, 5.f, 6.f}).value();
  auto tall = ref::permute(grid, {1, 0}).value();
  bool right = ref::checked_observe(tall, 1) == tensorlaws::F32{4.f};
  bool refused = ref::reshape(grid, {4}).error() == tensorlaws::Error::element_count_mismatch;
  auto seen = ref::reshape_written({2, 3}, 4, 9.f, {3, 2}, 4, ref::filled({2, 3}, 7.f));  // 9

  EXPECT_EQ(count, ref::Nat(1) << 64);
  EXPECT_TRUE(right && refused);
  EXPECT_EQ(seen, tensorlaws::F32{9.f});
}

namespace {

/// The code under test.
template <class T>
std::vector<T> transposed(const std::vector<T>& cells, std::size_t rows) {
  std::vector<T> result(cells.size());
  const std::size_t columns = cells.size() / rows;
  for (std::size_t i = 0; i < cells.size(); ++i)
    result[i % columns * rows + i / columns] = cells[i];
  return result;
}

}  // namespace

RC_GTEST_PROP(Transposed, AgreesWithTheOracle, ()) {
  const auto dims = *gen::shape({.min_rank = 2, .max_rank = 2, .empty_tensors = false});
  const auto cells = *gen::values(dims);
  const auto expected = ref::permute(ref::from_values(dims, cells).value(), {1, 0}).value();
  RC_ASSERT(transposed(cells, dims[0]) == expected.cells);
}
