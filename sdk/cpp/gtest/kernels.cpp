#include <tensorlaws/gtest/kernels.hpp>

#include <functional>
#include <utility>

#include "sdk/cpp/gtest/child_side.hpp"
#include "sdk/cpp/gtest/parent_side.hpp"
#include "sdk/cpp/gtest/replay_ledger.hpp"
#include "sdk/cpp/kernel/body_check.hpp"
#include "sdk/cpp/kernel/body_subject.hpp"
#include "sdk/cpp/kernel/kernel_laws.hpp"
#include "sdk/cpp/kernel/kernel_subject.hpp"

namespace tensorlaws::detail {
namespace {

/// Fewer than for a law, since each case calls the kernel many times.
constexpr Int kernel_cases = 600;

/// A letter for each check that the current test has made: P if it passed. A child is told them,
/// so that it takes the same path through the test and stops at the check that it is to serve.
std::string& earlier_checks() {
  static std::string checks;
  static std::pair<const testing::TestInfo*, testing::TimeInMillis> owner;
  const testing::TestInfo* test = testing::UnitTest::GetInstance()->current_test_info();
  const std::pair now{test, test ? test->result()->start_timestamp() : 0};
  if (std::exchange(owner, now) != now) checks.clear();
  return checks;
}

void mark_skipped(const std::string& reason) { GTEST_SKIP() << reason; }

testing::AssertionResult check_in_child(const std::shared_ptr<Subject>& subject,
                                        const std::function<TestOutcome(Harness&)>& check) {
  std::string& checks = earlier_checks();
  const std::string test = current_test_name();
  if (const auto brief = brief_for_this_test()) {
    if (checks.size() == brief->size()) serve_in_test(*subject);
    checks += brief->at(checks.size());
    return testing::AssertionResult(checks.back() == 'P');
  }

  const TestOutcome outcome =
      run_in_test(target_in_this_test(test, subject, checks, test), {.cases = kernel_cases}, check);
  checks += outcome.failures.empty() ? 'P' : 'F';
  if (!outcome.failures.empty()) return testing::AssertionFailure() << '\n' << outcome.failures;
  if (outcome.skipped) mark_skipped(*outcome.skipped);
  return testing::AssertionSuccess();
}

testing::AssertionResult mistaken(const std::string& mistake) {
  return testing::AssertionFailure() << "tensorlaws: " << mistake;
}

}  // namespace

testing::AssertionResult check_kernel(const Kernel& kernel) {
  if (const auto mistake = mistake_in(kernel)) return mistaken(*mistake);
  return check_in_child(kernel_subject(kernel), [&](Harness& harness) {
    RunMemory memory;
    return check_or_replay(harness, {law_for(kernel)}, 0, memory);
  });
}

testing::AssertionResult check_kernel(const KernelBody& body) {
  const KernelOptions& options = body.options;
  if (options.rank || !options.extents.empty() || options.positive_strides ||
      options.dense_last_axis)
    return mistaken("of the options, check_kernel takes only the alignment");
  if (const auto mistake = mistake_in({body.element, options, {}, {}})) return mistaken(*mistake);
  return check_in_child(body_subject(body), [](Harness& harness) {
    return check_body(harness, std::ssize(earlier_checks()) + 1,
                      std::bind_front(note_replay, harness.target().name));
  });
}

}  // namespace tensorlaws::detail

namespace tensorlaws {

KernelResult::Unread::~Unread() {
  if (!is_read && !result) ADD_FAILURE() << result.message();
}

}  // namespace tensorlaws
