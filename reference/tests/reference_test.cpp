// The reference against values that the spec states, with no implementation in sight.

#include <gtest/gtest.h>

#include <tensorlaws/reference.hpp>

namespace tensorlaws::reference {
namespace {

using enum Error;

Ints numbers_in(const Result<Tensor>& t) {
  Ints numbers;
  for (const F32 cell : t.value().cells) numbers.push_back(cell.bits());
  return numbers;
}

TEST(Reference, TheCountNeverWraps) {
  EXPECT_EQ(logical_numel({}), 1);
  EXPECT_EQ(logical_numel({65536, 65536, 65536, 65536}), Nat(1) << 64);
  EXPECT_EQ(logical_numel({4294967295, 4294967295, 0, 4294967295}), 0);
  EXPECT_THROW(logical_numel({0, -1}), std::invalid_argument);
}

TEST(Reference, ObserveWrapsAtTheCapacityAndSeesThePadding) {
  const Tensor t = write_flat(filled({3}, 7.f).value(), 0, 9.f).value();
  const std::optional<F32> none;
  const std::vector<std::tuple<std::uint32_t, std::optional<F32>, F32>> table{
      {0, 9.f, 9.f},  {1, 7.f, 7.f},  {2, 7.f, 7.f},
      {3, none, 7.f}, {4, none, 9.f}, {4294967295, none, 7.f}};
  for (const auto& [index, checked, raw] : table) {
    EXPECT_EQ(checked_observe(t, index), checked) << index;
    EXPECT_EQ(observe(t, index), raw) << index;
  }
  EXPECT_EQ(observe(filled({0}, 7.f).value(), 0), none);
  EXPECT_EQ(observe(reshape(t, {1, 3}).value(), 3), F32{7.f});
  EXPECT_EQ(observe(permute(t, {0}).value(), 3), F32{0.f});
}

TEST(Reference, ValuesAreEqualWhenTheirBitsAre) {
  EXPECT_NE(F32{0.f}, F32{-0.f});
  EXPECT_EQ(F32::from_bits(0x7fa00001), F32::from_bits(0x7fa00001));
  EXPECT_NE(F32::from_bits(0x7fa00001), F32::from_bits(0x7fe00001));
}

TEST(Reference, OperationsMoveTheCellsThatNumPyDoes) {
  const Tensor ten = numbered({10}).value();
  EXPECT_EQ(numbers_in(slice(ten, 0, 9, 0, -3)), (Ints{9, 6, 3}));
  EXPECT_EQ(numbers_in(slice(ten, 0, 1, {}, INT64_MAX)), (Ints{1}));
  EXPECT_EQ(numbers_in(slice(ten, 0, INT64_MAX, INT64_MIN, INT64_MIN)), (Ints{9}));
  EXPECT_EQ(numbers_in(permute(numbered({2, 2, 2}).value(), {1, 2, 0})),
            (Ints{0, 4, 1, 5, 2, 6, 3, 7}));
  EXPECT_EQ(numbers_in(broadcast_to(numbered({2, 1}).value(), {2, 2, 2})),
            (Ints{0, 0, 1, 1, 0, 0, 1, 1}));
}

TEST(Reference, TheFirstListedRefusalWins) {
  const Tensor t = numbered({2, 3}).value();
  EXPECT_EQ(shape({Int{1} << 32, 1, 1, 1, -1}).error(), negative_extent);
  EXPECT_EQ(shape({Int{1} << 32, 1, 1, 1, 1}).error(), extent_too_large);
  EXPECT_EQ(shape({1048577, 1, 1, 1, 1}).error(), rank_exceeded);
  EXPECT_EQ(shape({641, 6700417}, wide_limits).error(), capacity_exceeded);
  EXPECT_EQ(reshape(t, {-1, -1, 5}).error(), repeated_inferred);
  EXPECT_EQ(reshape(t, {-1, 1, 1, 1, 4}).error(), element_count_mismatch);
  EXPECT_EQ(reshape(numbered({0}).value(), {-1, 0}).error(), ambiguous_inferred);
  EXPECT_EQ(permute(numbered({1, 1, 1}).value(), {1, 1, 3}).error(), axis_out_of_bounds);
  EXPECT_EQ(narrow(t, 9, 0, -1).error(), negative_extent);
  EXPECT_EQ(slice(t, 2, {}, {}, 0).error(), axis_out_of_bounds);
  EXPECT_EQ(broadcast_to(t, {1, 3}).error(), not_broadcastable);
  EXPECT_EQ(flatten({2, 3}, {-1, 0}).error(), coordinate_out_of_bounds);
  EXPECT_EQ(flatten({-2}, {}).error(), negative_extent);
  EXPECT_EQ(unflatten({-2}, 0).error(), negative_extent);
  EXPECT_EQ(broadcast_shapes({-1}, {2}).error(), negative_extent);
  EXPECT_EQ(broadcast_shapes({2}, {-1}).error(), negative_extent);
}

TEST(Reference, ReshapeWrittenIgnoresOnlyARefusedWrite) {
  const auto created = filled({2, 3}, 7.f);
  EXPECT_EQ(reshape_written({2, 3}, 4, 9.f, {3, 2}, 4, created), F32{9.f});
  EXPECT_EQ(reshape_written({2, 3}, 6, 9.f, {3, 2}, 4, created), F32{7.f});
  EXPECT_EQ(reshape_written({2, 3}, 4, 9.f, {3, 2}, 6, created), std::nullopt);
  EXPECT_EQ(reshape_written({2, 3}, 4, 9.f, {5}, 4, created), std::nullopt);
  EXPECT_EQ(reshape_written({-1}, 0, 9.f, {1}, 0, filled({-1}, 7.f)), std::nullopt);
}

}  // namespace
}  // namespace tensorlaws::reference
