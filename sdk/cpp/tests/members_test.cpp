// Which members of an adapter are operations.

#include <tensorlaws/gtest.hpp>

#include "properties/laws.hpp"
#include "runner/search/search.hpp"
#include "sdk/cpp/tests/dense_library.hpp"

namespace tensorlaws::detail {
namespace {

struct WithHelpers : DenseLibrary {
  int tile = 8;
  std::string edition = "unused";

 protected:
  static int pad(int width) { return width; }
  void gather() {}
  void gather(const char* /*overload*/) {}
  int begin = 0;
};

struct ChangesType : DenseLibrary {
  static std::string dtype_of(const Tensor& t) { return t.dims.size() == 3 ? "i32" : "f32"; }
};

struct ValuesForRead {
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

TEST(members, helpers_are_not_taken_for_operations) {
  const OpSet plain = subject_of<DenseLibrary>()->declaration().operations;
  EXPECT_EQ(subject_of<WithHelpers>()->declaration().operations, plain);
  EXPECT_EQ(subject_of<WithHelpers>()->declaration().notes.size(), 3);
}

template <bool IsRight>
struct ClonesByValues : ValuesForRead {
  static Tensor clone(Tensor t) {
    if (!IsRight && t.cells.size() > 1 << 24) t.cells[1 << 24] = t.cells[0];
    return t;
  }
};

TEST(members, values_gives_the_samples_of_a_huge_tensor) {
  const auto result_on = [](const std::shared_ptr<Subject>& subject) {
    Harness harness({"adapter", subject}, {.max_cells = 1 << 25, .has_max_cells = true});
    const Laws laws = matching(all_laws(), "huge.clone");
    const KnownFindings none;
    const LawResult result = Search(harness, laws, none).check(0);
    return std::pair(result.passed, result.failed);
  };
  EXPECT_EQ(result_on(subject_of<ClonesByValues<true>>()), std::pair(Int{2}, Int{0}));
  EXPECT_EQ(result_on(subject_of<ClonesByValues<false>>()), std::pair(Int{1}, Int{1}));
}

TEST(members, a_wrong_type_is_a_failure_of_its_own) {
  Harness harness({"adapter", subject_of<ChangesType>()}, {.cases = 100});
  const Laws laws = matching(all_laws(), "permute.cells");
  const KnownFindings none;
  const LawResult result = Search(harness, laws, none).check(0);
  ASSERT_GT(result.failed, 0);
  EXPECT_EQ(result.plainest.all().front().diagnosis.signature.kind, FailureKind::type);
}

template <bool IsRight>
struct WithADestination : DenseLibrary {
  void permute_into(Tensor& t, List axes, Tensor& out) {
    const Tensor result = permute(t, axes);
    out.cells = IsRight ? result.cells : t.cells;
  }
};

TEST(members, a_function_that_ends_in_into_takes_a_destination) {
  EXPECT_EQ(subject_of<DenseLibrary>()->declaration().destinations, OpSet());
  EXPECT_EQ(subject_of<WithADestination<true>>()->declaration().destinations, ops<op::Permute>());
  const Laws laws = matching(all_laws(), "destination.cells");
  const KnownFindings none;
  Harness right({"adapter", subject_of<WithADestination<true>>()}, {.cases = 100});
  EXPECT_EQ(Search(right, laws, none).check(0).passed, 100);
  Harness wrong({"adapter", subject_of<WithADestination<false>>()}, {.cases = 100});
  EXPECT_GT(Search(wrong, laws, none).check(0).failed, 0);
}

template <class Adapter>
void expect_the_permute_laws_to_pass() {
  Harness harness({"adapter", subject_of<Adapter>()}, {.cases = 100});
  const Laws laws = matching(all_laws(), "permute");
  const KnownFindings none;
  for (std::size_t law = 0; law < laws.size(); ++law) {
    EXPECT_EQ(Search(harness, laws, none).check(law).passed, 100) << laws[law].name;
  }
}

TEST(members, an_adapter_with_such_helpers_passes) {
  expect_the_permute_laws_to_pass<WithHelpers>();
}

TEST(members, values_can_stand_in_for_read) { expect_the_permute_laws_to_pass<ValuesForRead>(); }

}  // namespace
}  // namespace tensorlaws::detail
