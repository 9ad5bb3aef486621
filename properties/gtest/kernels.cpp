#include <tensorlaws/gtest/kernels.hpp>

#include <utility>

#include "adapters/kernel/kernel_subject.hpp"
#include "properties/gtest/test_run.hpp"
#include "properties/gtest/test_worker.hpp"
#include "properties/kernel_laws.hpp"
#include "runner/isolation/serve.hpp"

namespace tensorlaws::detail {
namespace {

/// Fewer than for a law, since each case calls the kernel many times.
constexpr Int kernel_cases = 600;

/// A letter for each check that the current test has made: P if it passed. A worker is told them,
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

}  // namespace

testing::AssertionResult check_kernel(const Kernel& kernel) {
  if (const auto mistake = mistake_in(kernel))
    return testing::AssertionFailure() << "tensorlaws: " << *mistake;
  std::string& checks = earlier_checks();
  const std::string test = current_test_name();
  if (worker_brief() && !test.empty()) {
    if (checks.size() == worker_brief()->size()) serve_in_test(*kernel_subject(kernel));
    checks += worker_brief()->at(checks.size());
    return testing::AssertionResult(checks.back() == 'P');
  }

  RunMemory memory;
  const TestOutcome outcome =
      run_in_test(target_in_this_test(test, kernel_subject(kernel), checks, test),
                  {law_for(kernel)}, 0, memory, {.cases = kernel_cases});
  checks += outcome.failures.empty() ? 'P' : 'F';
  if (!outcome.failures.empty()) return testing::AssertionFailure() << '\n' << outcome.failures;
  if (outcome.skipped) mark_skipped(*outcome.skipped);
  return testing::AssertionSuccess();
}

}  // namespace tensorlaws::detail
