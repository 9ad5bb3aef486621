// Each law on tensors as a plain RapidCheck property: the reference against `impl` and its views,
// in this process, with RapidCheck's own loop and shrinking.

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "libraries/impl/impl_subject.hpp"
#include "properties/laws.hpp"
#include "runner/explain/report.hpp"
#include "runner/isolation/harness.hpp"

#include <tensorlaws/reference/steps.hpp>

namespace tensorlaws::detail {

/// RapidCheck finds this by name, to print a counterexample.
void showValue(const Program& program,
               std::ostream& out) {  // NOLINT(readability-identifier-naming)
  out << '\n' << listing(program, std::nullopt, Language::cpp);
}

namespace {

/// The smallest case that RapidCheck finds on which `subject` breaks `law`.
std::optional<Trial> counterexample(const Law& law, std::shared_ptr<Subject> subject) {
  Harness harness({law.name, std::move(subject)}, settings_from_environment());
  const Scope& scope = harness.scope();
  std::optional<Trial> smallest;
  const bool held = rc::check(law.statement, [&] {
    const auto trial = admit(*law.programs(scope), scope);
    RC_PRE(trial.has_value());  // A shrink may leave the profile.
    const Verdict verdict = harness.run(*trial, scope.profile);
    RC_PRE(!verdict.skipped);
    if (!verdict.failure) return;
    smallest = *trial;
    RC_FAIL(explanation(*trial, *verdict.failure, Language::cpp, {}));
  });
  EXPECT_TRUE(held || smallest) << "RapidCheck gave up, or the property threw";
  return smallest;
}

class CrossCheck : public testing::Test {
 public:
  explicit CrossCheck(const Law& law) : law_(law) {}

  void TestBody() override {
    EXPECT_FALSE(counterexample(law_, impl_subject())) << "on impl::Tensor";
    EXPECT_FALSE(counterexample(law_, impl_views_subject())) << "on impl::View";
  }

 private:
  const Law& law_;
};

[[maybe_unused]] const bool registered = [] {
  for (const Law& law : ordinary_laws()) {
    testing::RegisterTest("rapidcheck", law.name.c_str(), nullptr, nullptr, __FILE__, __LINE__,
                          [&law] { return new CrossCheck(law); });
  }
  return true;
}();

/// `impl`, but a step of 3 or more is taken for one less.
class BentSlice final : public Subject {
 public:
  Trace run(const Program& program, const Forecasts& forecasts, const Profile& profile,
            Progress& progress) override {
    Program bent = program;
    for (Step& step : bent.steps) {
      auto* slice = std::get_if<op::Slice>(&step.op);
      if (slice && slice->step >= 3) --slice->step;
    }
    return impl_->run(bent, forecasts, profile, progress);
  }
  Declaration declaration() const override { return impl_->declaration(); }

 private:
  std::shared_ptr<Subject> impl_ = impl_subject();
};

TEST(planted_fault, rapidcheck_catches_it_and_shrinks_it) {
  const auto smallest =
      counterexample(matching(ordinary_laws(), "slice.cells").at(0), std::make_shared<BentSlice>());
  ASSERT_TRUE(smallest);
  // A source, the slice, and at most a look at it.
  EXPECT_LE(smallest->program.steps.size(), 3U);
  EXPECT_LE(cell_count(smallest->forecasts.front().dims), 4);
}

}  // namespace
}  // namespace tensorlaws::detail
