#include "sdk/cpp/gtest/child_side.hpp"

#include <algorithm>
#include <cstdlib>
#include <exception>
#include <functional>
#include <iostream>
#include <mutex>
#include <optional>

#include <fmt/format.h>
#include <gtest/gtest-spi.h>

#include "runner/isolation/serve.hpp"
#include "runner/isolation/wire.hpp"
#include "runner/model/cause.hpp"

namespace tensorlaws::detail {
namespace {

/// While it lives, it takes what GoogleTest would record, and keeps the first complaint.
class Listener final : public testing::ScopedFakeTestPartResultReporter {
 public:
  explicit Listener(const Progress& progress)
      : ScopedFakeTestPartResultReporter(INTERCEPT_ALL_THREADS, nullptr), progress_(progress) {}

  void ReportTestPartResult(const testing::TestPartResult& result) override {
    const std::scoped_lock lock(mutex_);
    if (result.passed() || complaint_) return;
    step_ = progress_.step;
    if (result.skipped()) {
      complaint_ = {.outcome = Outcome::unsupported, .message = result.message()};
    } else {
      complaint_ = {.outcome = Outcome::misbehaved,
                    .message = fmt::format("an assertion failed at {}:{}: {}",
                                           result.file_name() ? result.file_name() : "?",
                                           result.line_number(), result.message())};
    }
  }

  /// `trace`, cut off by the complaint.
  Trace amended(Trace trace) {
    const std::scoped_lock lock(mutex_);
    if (!complaint_) return trace;
    trace.resize(std::min(trace.size(), step_));
    trace.push_back(*complaint_);
    return trace;
  }

 private:
  const Progress& progress_;
  std::mutex mutex_;
  std::size_t step_ = 0;
  std::optional<Observation> complaint_;
};

class Listened final : public Subject {
 public:
  explicit Listened(Subject& subject) : subject_(subject) {}

  Trace run(const Program& program, const Forecasts& forecasts, const Profile& profile,
            Progress& progress) override {
    Listener listener(progress);
    return listener.amended(subject_.run(program, forecasts, profile, progress));
  }

  Declaration declaration() const override { return subject_.declaration(); }

 private:
  Subject& subject_;
};

/// The result of the test, and how many parts it had when the parent let the child go.
struct Dismissal {
  const testing::TestResult* result;
  int parts;
};

std::optional<Dismissal> dismissal;

[[noreturn]] void serve_until_dismissed(const std::function<void()>& serve_cases) {
  // The test has caught the exception, and come to another check.
  if (dismissal) end_child();
  serve_cases();
  const testing::TestResult* result =
      testing::UnitTest::GetInstance()->current_test_info()->result();
  dismissal = {result, result->total_part_count()};
  throw Dismissal(*dismissal);
}

}  // namespace

void serve_in_test(Subject& subject) {
  Listened listened(subject);
  serve_until_dismissed([&] { serve(listened); });
}

void serve_in_test(const Body& body) {
  const auto listened = [&](BodyRun& run) {
    const Progress progress;
    Listener listener(progress);
    std::exception_ptr thrown;
    try {
      body.run(run);
    } catch (...) {
      thrown = std::current_exception();
    }
    for (const Observation& complaint : listener.amended({})) {
      if (complaint.outcome == Outcome::unsupported)
        throw SkippedCase{"unsupported: " + complaint.message};
      throw KernelFault{FailureKind::wrong_refusal, complaint.message, words_of(complaint.message)};
    }
    if (thrown) std::rethrow_exception(thrown);
  };
  serve_until_dismissed([&] { serve_body({listened}, Language::cpp); });
}

void end_child() {
  bool has_failed = false;
  // The first failure after the dismissal is the exception itself.
  for (int k = dismissal ? dismissal->parts + 1 : 0;
       dismissal && k < dismissal->result->total_part_count(); ++k) {
    const testing::TestPartResult& part = dismissal->result->GetTestPartResult(k);
    if (!part.failed()) continue;
    std::cout << wire::teardown_mark << part << std::endl;
    has_failed = true;
  }
  std::_Exit(has_failed ? 1 : 0);
}

}  // namespace tensorlaws::detail
