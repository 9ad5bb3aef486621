#pragma once

#include <cstddef>
#include <cstring>
#include <ostream>
#include <ranges>
#include <string>
#include <type_traits>
#include <utility>

#include <gtest/gtest.h>

#include <tensorlaws/core/cells.hpp>
#include <tensorlaws/reference/layout.hpp>

// Compare your own result with the oracle's. A failure names the first differing coordinate.
namespace tensorlaws {

/// `EXPECT_TRUE(matches(dims, cells, expected))`: the same shape, and the same bits in every cell.
testing::AssertionResult matches(const Ints& dims, const Cells& cells,
                                 const reference::Tensor& expected);

/// `EXPECT_THAT(cells, HasCellsOf(expected))`, for row-major cells that carry no shape.
class HasCellsOf {
 public:
  using is_gtest_matcher = void;

  explicit HasCellsOf(reference::Tensor expected) : expected_(std::move(expected)) {}

  bool MatchAndExplain(const Cells& cells, std::ostream* out) const;
  void DescribeTo(std::ostream* out) const;
  void DescribeNegationTo(std::ostream* out) const;

 private:
  reference::Tensor expected_;
};

namespace detail {
std::string coordinate_text(const Ints& dims, std::size_t index);
}

/// For any element type. `sources` is the result of some operations on `reference::numbered`, and
/// `output` must hold, byte for byte, the elements of `input` that it names.
template <std::ranges::contiguous_range Output, std::ranges::contiguous_range Input>
testing::AssertionResult is_gathered_from(const Output& output, const Input& input,
                                          const reference::Tensor& sources) {
  using T = std::ranges::range_value_t<Output>;
  static_assert(
      std::is_same_v<T, std::ranges::range_value_t<Input>> && std::is_trivially_copyable_v<T>,
      "tensorlaws: both ranges must hold one trivially copyable type");
  if (std::ranges::size(output) != sources.cells.size()) {
    return testing::AssertionFailure()
           << "expected " << sources.cells.size() << " elements, got " << std::ranges::size(output);
  }
  for (std::size_t i = 0; i < sources.cells.size(); ++i) {
    const std::size_t source = sources.cells[i].bits();
    if (source >= std::ranges::size(input)) {
      return testing::AssertionFailure()
             << "the input has no element " << source << "; is the tensor a numbered one?";
    }
    const T& wanted = std::ranges::data(input)[source];
    const T& got = std::ranges::data(output)[i];
    if (std::memcmp(static_cast<const void*>(&wanted), static_cast<const void*>(&got), sizeof(T)) ==
        0)
      continue;
    return testing::AssertionFailure()
           << "at " << detail::coordinate_text(sources.dims, i) << " expected "
           << testing::PrintToString(wanted) << " (input[" << source << "]), got "
           << testing::PrintToString(got);
  }
  return testing::AssertionSuccess();
}

}  // namespace tensorlaws
