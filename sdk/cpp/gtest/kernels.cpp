#include <tensorlaws/gtest/kernels.hpp>

#include <cstdlib>
#include <functional>
#include <iostream>
#include <utility>

#include "runner/kernel/check.hpp"
#include "sdk/cpp/gtest/child_side.hpp"
#include "sdk/cpp/gtest/parent_side.hpp"
#include "sdk/cpp/gtest/replay_ledger.hpp"
#include "sdk/cpp/kernel/copy_checks.hpp"
#include "sdk/cpp/kernel/modelled_run.hpp"

namespace tensorlaws::detail {
namespace {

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

/// glibc hands out a small block that was just freed as it is, and so without our poison.
std::string without_heap_cache() {
  const char* theirs = std::getenv("GLIBC_TUNABLES");
  // glibc turns a last colon into a zero, after which a sanitizer would read no more variables.
  const std::string first = theirs && *theirs ? std::string(theirs) + ':' : "";
  return "GLIBC_TUNABLES=" + first + "glibc.malloc.tcache_count=0";
}

testing::AssertionResult check_in_child(const KernelBody& given, BodyCheck check) {
  const Body body = modelled(given);
  std::string& checks = earlier_checks();
  const std::string test = current_test_name();
  if (const auto brief = brief_for_this_test()) {
    if (checks.size() == brief->size()) serve_in_test(body);
    checks += brief->at(checks.size());
    return testing::AssertionResult(checks.back() == 'P');
  }

  Target target = target_in_this_test(test, nullptr, checks, test);
  target.body = std::bind_front(run_batch_here, body);
  if (target.command) target.command->environment.push_back(without_heap_cache());
  check.number = std::ssize(checks) + 1;
  check.watcher = std::bind_front(note_replay, test);
  const TestOutcome outcome = run_in_test(std::move(target), {}, [&](Harness& harness) {
    return check_body(harness, check, std::cout);
  });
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
  return check_in_child(body_for(kernel), {.draws_of = std::bind_front(calls_in, kernel)});
}

testing::AssertionResult check_kernel(const KernelBody& body) {
  const KernelOptions& options = body.options;
  if (options.rank || !options.extents.empty() || options.positive_strides ||
      options.dense_last_axis)
    return mistaken("of the options, check_kernel takes only the alignment");
  if (const auto mistake = mistake_in({{}, options, {}, {}})) return mistaken(*mistake);
  return check_in_child(body, {});
}

}  // namespace tensorlaws::detail

namespace tensorlaws {

KernelResult::Unread::~Unread() {
  if (!is_read && !result) ADD_FAILURE() << result.message();
}

}  // namespace tensorlaws
