#include "properties/gtest/test_worker.hpp"

#include <algorithm>
#include <mutex>
#include <optional>
#include <utility>

#include <fmt/format.h>
#include <gtest/gtest-spi.h>

#include "runner/isolation/serve.hpp"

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

}  // namespace

void serve_in_test(Subject& subject) {
  Listened listened(subject);
  serve(listened);
}

}  // namespace tensorlaws::detail
