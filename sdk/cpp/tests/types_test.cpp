// Element types and options, in the tables and in a C++ adapter.

#include <gmock/gmock.h>

#include <complex>
#include <cstdint>
#include <deque>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <tensorlaws/gtest.hpp>

#include "properties/laws.hpp"
#include "runner/explain/report.hpp"
#include "runner/shrink/shrink.hpp"

namespace tensorlaws::detail {
namespace {

std::vector<Bits> elements_of(Dtype dtype, Recipe::Pattern pattern, Int count) {
  std::vector<Bits> elements;
  for (const F32 cell : expand(Recipe{pattern, count}))
    elements.push_back(element_for(dtype, cell));
  return elements;
}

TEST(element_types, a_cell_stands_for_an_element_of_its_own_sort) {
  for (const Dtype dtype : all_dtypes()) {
    for (const F32 cell : expand(Recipe{Recipe::Pattern::mixed, 20'000})) {
      const Bits element = element_for(dtype, cell);
      ASSERT_TRUE(is_element(dtype, element)) << name_of(dtype) << ' ' << cell;
      if (!facts_of(dtype).is_floating()) continue;
      ASSERT_EQ(specials_of(dtype, element), specials_of(Dtype::f32, {cell.bits()}))
          << name_of(dtype) << ' ' << cell;
    }
  }
}

TEST(element_types, each_gets_its_hard_values) {
  const std::vector<std::pair<Dtype, std::string>> hard{{Dtype::i8, "-128"},
                                                        {Dtype::u8, "255"},
                                                        {Dtype::i16, "32767"},
                                                        {Dtype::i32, "16777217"},
                                                        {Dtype::i64, "9007199254740993"},
                                                        {Dtype::i64, "-9223372036854775808"},
                                                        {Dtype::f16, "65504"},
                                                        {Dtype::bf16, "-inf"},
                                                        {Dtype::f64, "5e-324"},
                                                        {Dtype::f64, "-0"},
                                                        {Dtype::c128, "-0-0i"}};
  for (const auto& [dtype, text] : hard) {
    std::vector<std::string> texts;
    for (const Bits element : elements_of(dtype, Recipe::Pattern::special, 300))
      texts.push_back(decimal_of(dtype, element));
    EXPECT_THAT(texts, testing::Contains(text));
  }
}

TEST(element_types, counted_cells_differ_from_those_a_wrap_away) {
  for (const Dtype dtype : all_dtypes()) {
    const std::vector<Bits> cells = elements_of(dtype, Recipe::Pattern::counting, 66'536);
    for (const std::size_t distance : {256, 65'536}) {
      int same = 0;
      for (std::size_t i = 0; i < 1'000; ++i) same += cells[i] == cells[i + distance] ? 1 : 0;
      EXPECT_LE(same, dtype == Dtype::boolean ? 600 : 0) << name_of(dtype);
    }
  }
}

/// Vectors and their flips. With blocks of 3 or more, it loses the cell after the first block.
template <class T>
struct Blocked {
  using Element = T;
  using Tensor = std::deque<T>;
  using List = std::span<const Int>;

  static Profile profile() { return {.min_rank = 1, .max_rank = 1, .invalid_requests = false}; }
  static std::vector<Option> options() { return {{"block", {1, 2, 3, 8}}, {"order", {"C", "F"}}}; }
  void begin(const Choices& choices) { block = choices.integer("block"); }

  Tensor from_values(List /*dims*/, std::span<const T> values) {
    return {values.begin(), values.end()};
  }
  Tensor filled(List dims, T fill) { return Tensor(dims[0], fill); }
  Ints dims(const Tensor& t) { return {std::ssize(t)}; }
  T read(const Tensor& t, List at) { return t[(at[0] + std::ssize(t)) % std::ssize(t)]; }
  Tensor flip(Tensor& t, Int /*axis*/) {
    Tensor flipped(t.rbegin(), t.rend());
    if (block >= 3 && std::ssize(t) > block) flipped[block] = T{};
    return flipped;
  }

  Int block = 0;
};

template <class T>
class typed_adapter : public testing::Test {};

using AdapterElements = testing::Types<bool, std::int8_t, std::int64_t, BF16, std::complex<double>>;
TYPED_TEST_SUITE(typed_adapter, AdapterElements, );

TYPED_TEST(typed_adapter, fails_only_with_the_option_at_fault) {
  const Laws laws = matching(all_laws(), "flip.twice");
  const KnownFindings none;
  Harness pinned({"blocked", subject_of<Blocked<TypeParam>>()},
                 {.cases = 200, .options = {"block=2"}});
  EXPECT_TRUE(Search(pinned, laws, none).check(0).has_passed());

  Harness harness({"blocked", subject_of<Blocked<TypeParam>>()}, {.cases = 200});
  const LawResult result = Search(harness, laws, none).check(0);
  ASSERT_FALSE(result.plainest.all().empty());
  const Counterexample found =
      shrink(harness, none, unshrunk(harness, laws, result.plainest.all().front()));
  EXPECT_THAT(listing(found.trials.back().program, {}, Language::cpp),
              testing::HasSubstr(R"(lib.begin({{{"block", 3}, {"order", "C"}}});)"));
  EXPECT_THAT(found.diagnosis.traits, testing::Contains(trait_of(dtype_of<TypeParam>().value())));
}

}  // namespace
}  // namespace tensorlaws::detail
