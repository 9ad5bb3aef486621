// Tensors past 2^31 cells, against the reference's coordinate maps. It needs 17 GiB, so it runs
// only where TENSORLAWS_HUGE is set.

#include <gtest/gtest.h>

#include <cstdlib>

#include <tensorlaws/impl.hpp>
#include <tensorlaws/reference/maps.hpp>
#include <tensorlaws/reference/steps.hpp>

#include "generators/draw/draw.hpp"

namespace tensorlaws::detail {
namespace {

void expect_to_follow(const impl::Tensor& output, const reference::maps::Map& map,
                      const Ints& input) {
  ASSERT_EQ(output.shape().dims(), map.dims);
  const Scope scope;
  Draw draw(0, scope, 0);
  for (int sample = 0; sample < 200'000; ++sample) {
    const Ints at = draw.coordinate(map.dims);
    ASSERT_EQ(impl::read(output, at).value().bits(), flat_index(input, map.source(at)))
        << testing::PrintToString(at);
  }
}

TEST(huge, a_permute_and_a_slice_follow_the_reference) {
  if (!std::getenv("TENSORLAWS_HUGE"))
    GTEST_SKIP() << "set TENSORLAWS_HUGE=1 to run it; it needs 17 GiB";
  const Ints dims{1031, 1033, 2027};
  impl::Tensor input = impl::filled(dims, 0.f, wide_limits).value();
  ASSERT_GT(input.shape().numel(), 1U << 31);
  for (std::uint32_t i = 0; i < input.shape().numel(); ++i) input.data()[i] = F32::from_bits(i);

  expect_to_follow(impl::permute(input, {2, 0, 1}).value(),
                   reference::maps::permute(dims, {2, 0, 1}).value(), dims);
  expect_to_follow(impl::slice(input, 2, -2, {}, -1).value(),
                   reference::maps::slice(dims, 2, -2, {}, -1).value(), dims);
  expect_to_follow(impl::slice(input, 0, 1, {}, 3).value(),
                   reference::maps::slice(dims, 0, 1, {}, 3).value(), dims);
}

}  // namespace
}  // namespace tensorlaws::detail
