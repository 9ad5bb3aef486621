#include <tensorlaws/gtest/matchers.hpp>

#include <tensorlaws/reference/steps.hpp>

#include "runner/explain/difference.hpp"

namespace tensorlaws {

using detail::bracketed;

testing::AssertionResult matches(const Ints& dims, const Cells& cells,
                                 const reference::Tensor& expected) {
  if (dims != expected.dims) {
    return testing::AssertionFailure()
           << "expected the shape " << bracketed(expected.dims) << ", got " << bracketed(dims);
  }
  if (cells.list == expected.cells) return testing::AssertionSuccess();
  const detail::Encoding f32;
  const detail::Elements wanted = f32.elements(expected.cells);
  const detail::Elements got = f32.elements(cells.list);
  return testing::AssertionFailure()
         << detail::first_difference(f32.dtype(), dims, wanted, got) << '\n'
         << detail::grids(f32.dtype(), dims, wanted, got);
}

bool HasCellsOf::MatchAndExplain(const Cells& cells, std::ostream* out) const {
  const testing::AssertionResult result = matches(expected_.dims, cells, expected_);
  if (out) *out << result.message();
  return static_cast<bool>(result);
}

void HasCellsOf::DescribeTo(std::ostream* out) const {
  *out << "has the cells of the oracle's " << bracketed(expected_.dims) << " tensor";
}

void HasCellsOf::DescribeNegationTo(std::ostream* out) const {
  *out << "differs from the oracle's " << bracketed(expected_.dims) << " tensor";
}

std::string detail::coordinate_text(const Ints& dims, std::size_t index) {
  return bracketed(coordinate_of(dims, static_cast<Int>(index)));
}

}  // namespace tensorlaws
