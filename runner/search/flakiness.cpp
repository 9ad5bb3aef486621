#include "runner/search/flakiness.hpp"

#include <algorithm>
#include <chrono>
#include <set>

namespace tensorlaws::detail {
namespace {

using Clock = std::chrono::steady_clock;

constexpr Int processes = 4;
constexpr Int most_runs = 400;
constexpr Int cells_allowed = 4'000'000;
constexpr Seconds longest_wait{5};

}  // namespace

std::optional<FirstFailure> first_failure(Harness& harness, const Trial& trial, FailureKind kind,
                                          Int runs) {
  const auto start = Clock::now();
  for (Int run = 1; run <= runs && Clock::now() - start < longest_wait; ++run) {
    auto failure = harness.run(trial, harness.scope().profile).failure;
    if (failure && failure->signature.kind == kind) return FirstFailure{run, std::move(*failure)};
    if (harness.stop() != Stop::no) break;
  }
  return std::nullopt;
}

Steadiness steadiness_of(Harness& harness, const Trial& trial, FailureKind kind) {
  const Int runs = std::clamp<Int>(cells_allowed / (cells_touched(trial) + 1), 8, most_runs);
  std::set<Int> firsts;
  Int failures = 0;
  Int total = 0;
  for (Int process = 0; process < processes; ++process) {
    harness.restart();
    const auto failed = first_failure(harness, trial, kind, runs);
    firsts.insert(failed ? failed->run : 0);
    failures += failed ? 1 : 0;
    total += failed ? failed->run : runs;
  }
  if (firsts.size() == 1 || failures == 0) return {.fails_at_once = firsts.contains(1)};
  return {.runs_per_failure = std::max<Int>(total / failures, 2)};
}

}  // namespace tensorlaws::detail
