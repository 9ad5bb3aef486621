// A name that a later edition gives a meaning to is free in an adapter of an earlier one.

#include <tensorlaws/gtest.hpp>

#include "properties/laws.hpp"
#include "properties/tests/dense_library.hpp"
#include "runner/search/search.hpp"

namespace tensorlaws::detail {
namespace {

struct WithHelpers : DenseLibrary {
  using Element = int;
  static int pad(int width) { return width; }
  void gather() {}
  void gather(const char* /*overload*/) {}

 protected:
  int begin = 0;
};

/// A member of that name which is no declaration.
struct WithOwnEdition : WithHelpers {
  std::string edition = "second";
};

struct ValuesForRead {
  static constexpr int edition = 2;
  using Tensor = DenseLibrary::Tensor;
  static Tensor from_values(DenseLibrary::List dims, std::span<const float> values) {
    return DenseLibrary().from_values(dims, values);
  }
  static auto dims(const Tensor& t) { return t.dims; }
  static auto values(const Tensor& t) { return t.cells; }
  static Tensor permute(Tensor& t, DenseLibrary::List axes) {
    return DenseLibrary().permute(t, axes);
  }
};

TEST(editions, helpers_are_not_taken_for_operations) {
  const OpSet plain = subject_of<DenseLibrary>()->declaration().operations;
  EXPECT_EQ(subject_of<WithHelpers>()->declaration().operations, plain);
  EXPECT_EQ(subject_of<WithOwnEdition>()->declaration().operations, plain);
}

template <class Adapter>
void expect_the_permute_laws_to_pass() {
  Harness harness({"adapter", subject_of<Adapter>()}, {.cases = 100});
  const Laws laws = matching(all_laws(), "permute");
  const Known none;
  for (std::size_t law = 0; law < laws.size(); ++law) {
    EXPECT_EQ(Search(harness, laws, none).check(law).passed, 100) << laws[law].name;
  }
}

TEST(editions, an_adapter_with_such_helpers_passes) {
  expect_the_permute_laws_to_pass<WithHelpers>();
}

TEST(editions, values_can_stand_in_for_read) { expect_the_permute_laws_to_pass<ValuesForRead>(); }

}  // namespace
}  // namespace tensorlaws::detail
