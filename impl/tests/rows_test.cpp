// The loops that cut, fill, pack and weave rows, at every length around a vector's and on every
// Highway target.

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <algorithm>
#include <cstdint>
#include <vector>

#include <tensorlaws/impl.hpp>

namespace tensorlaws::impl {
namespace {

constexpr Int rows = 5;
constexpr Int most_columns = 50;

class Rows : public testing::TestWithParam<std::int64_t> {
  void SetUp() override { hwy::SetSupportedTargetsForTest(GetParam()); }
  void TearDown() override { hwy::SetSupportedTargetsForTest(0); }
};

INSTANTIATE_TEST_SUITE_P(, Rows, testing::ValuesIn(hwy::SupportedAndGeneratedTargets()),
                         [](const auto& target) { return hwy::TargetName(target.param); });

Tensor numbered(Int columns) {
  Tensor t = filled({rows, columns}, F32{}, wide_limits).value();
  std::generate_n(t.data(), rows * columns,
                  [bits = 1U]() mutable { return F32::from_bits(bits++); });
  return t;
}

std::vector<F32> cells_of(const View& v) {
  const Tensor t = clone(v);
  return {t.data(), t.data() + t.shape().numel()};
}

std::vector<F32> triangle_by_cell(const View& v, bool upper, Int diagonal) {
  std::vector<F32> cells = cells_of(v);
  const Int columns = v.shape()[1];
  for (Int i = 0; i < std::ssize(cells); ++i) {
    const Int its = i % columns - i / columns;
    if (upper ? its < diagonal : its > diagonal) cells[i] = F32{};
  }
  return cells;
}

TEST_P(Rows, AreCutAtAnyColumn) {
  for (Int columns = 1; columns <= most_columns; ++columns) {
    const View dense = numbered(columns).view();
    for (const View& v : {dense, flip(dense, 0).value(), flip(dense, 1).value()}) {
      for (Int diagonal = -rows; diagonal <= columns; ++diagonal) {
        for (const bool upper : {false, true}) {
          ASSERT_EQ(cells_of(triangle(v, upper, diagonal).value()),
                    triangle_by_cell(v, upper, diagonal))
              << columns << " columns, diagonal " << diagonal << ", upper " << upper;
        }
      }
    }
  }
}

TEST_P(Rows, AreFilledAndNoOthers) {
  const PickItems odd_rows{item::MaskTensor{{rows}, {0, 1, 0, 1, 0}}};
  for (Int columns = 1; columns <= most_columns; ++columns) {
    Tensor t = numbered(columns);
    std::vector<F32> expected = cells_of(t);
    for (const Int row : {1, 3}) std::fill_n(expected.begin() + row * columns, columns, 7.f);
    ASSERT_TRUE(put(t, odd_rows, filled({}, 7.f).value()));
    ASSERT_EQ(cells_of(t), expected) << columns << " columns";
  }
}

TEST_P(Rows, ArePackedFromAnyColumns) {
  const Tensor t = numbered(most_columns);
  for (Ints columns; std::ssize(columns) < most_columns;) {
    columns.push_back(std::ssize(columns) * 7 % most_columns);
    std::vector<F32> expected;
    for (Int row = 0; row < rows; ++row) {
      for (const Int column : columns) expected.push_back(read(t, {row, column}).value());
    }
    ASSERT_EQ(cells_of(index_select(t, 1, columns).value()), expected) << columns.size();
  }
}

TEST_P(Rows, AreWovenByOneCellOrTwo) {
  for (const Int width : {1, 2}) {
    for (const Int ways : {2, 3, 4}) {
      for (Int length = 1; length <= most_columns; ++length) {
        std::vector<View> strands;
        for (Int way = 0; way < ways; ++way) {
          const View row = select(numbered(length * width).view(), 0, way).value();
          strands.push_back(reshape(row, {length, width}).value());
        }
        std::vector<F32> expected;
        for (Int i = 0; i < length * ways * width; ++i)
          expected.push_back(
              read(strands[i / width % ways], {i / width / ways, i % width}).value());
        ASSERT_EQ(cells_of(concat(strands, 1).value()), expected)
            << ways << " strands of " << length << " by " << width;
      }
    }
  }
}

TEST_P(Rows, AreWrappedAroundWhenTooLongForTheCache) {
  constexpr Int columns = 70'001;
  const Tensor t = numbered(columns);
  for (const Int before : {Int{0}, Int{5}, columns, columns + 9}) {
    std::vector<F32> expected;
    for (Int row = -7; row < rows + 6; ++row) {
      for (Int column = -before; column < 2 * columns + 3; ++column)
        expected.push_back(
            t.data()[(row + 2 * rows) % rows * columns + (column + 2 * columns) % columns]);
    }
    EXPECT_TRUE(cells_of(pad(t, {7, before}, {6, columns + 3}, PadMode::wrap).value()) == expected)
        << before;
  }
}

}  // namespace
}  // namespace tensorlaws::impl
