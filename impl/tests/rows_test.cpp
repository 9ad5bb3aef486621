// The loops that cut and fill rows, at every length around a vector's and on every Highway target.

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
  Tensor t = filled({rows, columns}, F32{}).value();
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

}  // namespace
}  // namespace tensorlaws::impl
