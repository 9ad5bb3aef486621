// Every law on tensors, on each of our own subjects.

#include <hwy/targets.h>

#include <tensorlaws/gtest.hpp>

#include "libraries/impl/impl_subject.hpp"
#include "properties/laws.hpp"
#include "runner/model/reference_subject.hpp"
#include "runner/shrink/saved_report.hpp"

namespace tensorlaws::detail {
namespace {

// The views get fewer cases here, since each CPU target below adds more.
[[maybe_unused]] const bool ours =
    register_suite("impl", impl_subject(), __FILE__, __LINE__) &&
    register_suite("impl_views", impl_views_subject(), __FILE__, __LINE__, 500);

void expect_every_law_to_hold(const std::shared_ptr<Subject>& subject, Int share_of_cases) {
  Settings settings = settings_from_environment();
  settings.cases = std::max<Int>(settings.cases / share_of_cases, 20);
  Harness harness({"in this process", subject}, settings);
  const KnownFindings none;
  Search search(harness, ordinary_laws(), none);
  for (std::size_t law = 0; law < ordinary_laws().size(); ++law) {
    const LawResult result = search.check(law);
    EXPECT_EQ(result.passed, settings.cases) << ordinary_laws()[law].name;
    for (const FailedCase& failed : result.plainest.all()) {
      ADD_FAILURE() << save_and_report(
                           shrink(harness, none, unshrunk(harness, ordinary_laws(), failed)),
                           ordinary_laws()[law], harness)
                           .text;
    }
  }
}

TEST(reference, keeps_every_law) { expect_every_law_to_hold(reference_subject(), 8); }

class OnCpuTarget : public testing::TestWithParam<std::int64_t> {
  void TearDown() override { hwy::SetSupportedTargetsForTest(0); }
};

TEST_P(OnCpuTarget, every_law_holds) {
  hwy::SetSupportedTargetsForTest(GetParam());
  expect_every_law_to_hold(impl_views_subject(), 10);
}

INSTANTIATE_TEST_SUITE_P(impl, OnCpuTarget, testing::ValuesIn(hwy::SupportedAndGeneratedTargets()),
                         [](const auto& target) {
                           return std::string(hwy::TargetName(target.param));
                         });

}  // namespace
}  // namespace tensorlaws::detail
