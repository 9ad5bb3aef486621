#include <gtest/gtest.h>

#include <limits>

#include <tensorlaws/adapter.hpp>
#include <tensorlaws/reference.hpp>

namespace tensorlaws {
namespace {

constexpr Int lowest = std::numeric_limits<Int>::min();
constexpr Int highest = std::numeric_limits<Int>::max();

std::vector<F32> cells_at(const SliceRange& range) {
  std::vector<F32> cells;
  for (Int k = 0; k < range.count; ++k)
    cells.emplace_back(static_cast<float>(range.first + k * range.step));
  return cells;
}

TEST(slice_range, picks_what_the_reference_picks) {
  std::vector<std::optional<Int>> bounds{std::nullopt, lowest, highest};
  for (Int bound = -7; bound <= 7; ++bound) bounds.emplace_back(bound);
  for (Int extent = 0; extent <= 5; ++extent) {
    const reference::Tensor positions{{extent}, cells_at({0, extent, 1})};
    for (const auto start : bounds) {
      for (const auto stop : bounds) {
        for (const Int step : Ints{lowest, -3, -2, -1, 1, 2, 3, highest}) {
          ASSERT_EQ(cells_at(slice_range(extent, start, stop, step)),
                    reference::slice(positions, 0, start, stop, step).value().cells);
        }
      }
    }
  }
}

TEST(slice_range, keeps_huge_numbers_from_the_library) {
  EXPECT_EQ(slice_range(5, highest, lowest, lowest), (SliceRange{4, 1, 1}));
  EXPECT_EQ(slice_range(5, highest, {}, highest), (SliceRange{0, 0, 1}));
  EXPECT_EQ(slice_range(highest, {}, {}, -1), (SliceRange{highest - 1, highest, -1}));
}

TEST(slice_range, declines_a_step_of_0) { EXPECT_THROW(slice_range(5, {}, {}, 0), Unsupported); }

}  // namespace
}  // namespace tensorlaws
