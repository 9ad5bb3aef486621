#pragma once

#include <benchmark/benchmark.h>

#include <chrono>
#include <functional>
#include <string>
#include <vector>

#include <tensorlaws/core/limits.hpp>

// How contenders are timed side by side. report.py makes tables of the JSON output.
namespace tensorlaws::bench {

/// The last-level cache takes many passes to settle. With one, memcpy is timed too slow.
inline constexpr double warm_up_seconds = 0.004;

/// The seconds of `repeats` copies, after untimed ones.
double seconds_of(Int repeats, const auto& copy) {
  using Clock = std::chrono::steady_clock;
  const auto since = [](Clock::time_point then) {
    return std::chrono::duration<double>(Clock::now() - then).count();
  };
  const auto arrival = Clock::now();
  do {
    copy();
  } while (since(arrival) < warm_up_seconds);
  const auto start = Clock::now();
  for (Int n = 0; n < repeats; ++n) {
    benchmark::ClobberMemory();
    copy();
  }
  return since(start);
}

/// One contender on one workload.
struct Turn {
  /// "group/workload/contender"
  std::string name;
  Int cells = 0;
  std::function<double(Int repeats)> seconds;
  /// It has no form that takes an output.
  bool allocates = false;
};

/// The turns of each workload.
using Contest = std::vector<std::vector<Turn>>;

void run_turns(const Contest& contest);

/// A benchmark's `main`. It takes Google Benchmark's flags, and gives `run` the pairs
/// LIBRARY INTERPRETER that follow them.
int bench_main(int argc, char** argv, void (*run)(const std::vector<std::string>& peers));

}  // namespace tensorlaws::bench
