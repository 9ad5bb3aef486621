#include "turns.hpp"

#include <sched.h>

#include <algorithm>
#include <iostream>
#include <stdexcept>

namespace tensorlaws::bench {
namespace {

/// Each workload is visited at several times, so that a noisy minute does not decide its figure.
constexpr int visits = 5;
/// In a visit the contenders take turns, and each round reverses the order of the one before.
constexpr int rounds = 4;
/// A small workload is repeated until a turn has copied about this many cells.
constexpr Int cells_in_a_turn = 1 << 22;

void register_turn(const Turn& turn) {
  const Int repeats = std::max<Int>(1, cells_in_a_turn / turn.cells);
  // Manual time, because a Python peer's clock must leave out the pipe to it.
  const auto take_turn = [turn, repeats](benchmark::State& state) {
    while (state.KeepRunningBatch(repeats)) state.SetIterationTime(turn.seconds(repeats));
    if (turn.allocates) state.SetLabel("allocates");
  };
  benchmark::RegisterBenchmark(turn.name.c_str(), take_turn)
      ->Iterations(repeats)
      ->UseManualTime()
      ->Unit(benchmark::kMicrosecond);
}

/// Child processes inherit the core, so all contenders have the same caches.
void stay_on_this_core() {
  cpu_set_t cores;
  CPU_ZERO(&cores);
  CPU_SET(sched_getcpu(), &cores);
  sched_setaffinity(0, sizeof cores, &cores);
}

}  // namespace

void run_turns(const Contest& contest) {
  for (int visit = 0; visit < visits; ++visit) {
    for (std::vector<Turn> turns : contest) {
      for (int round = 0; round < rounds; ++round) {
        std::ranges::for_each(turns, register_turn);
        std::ranges::reverse(turns);
      }
    }
  }
  benchmark::RunSpecifiedBenchmarks();
}

int bench_main(int argc, char** argv, void (*run)(const std::vector<std::string>& peers)) try {
  benchmark::Initialize(&argc, argv);
  if (argc % 2 == 0) throw std::runtime_error("expected pairs: LIBRARY INTERPRETER");
  stay_on_this_core();
  run({argv + 1, argv + argc});
  benchmark::Shutdown();
  return 0;
} catch (const std::exception& error) {
  std::cerr << argv[0] << ": " << error.what() << '\n';
  return 1;
}

}  // namespace tensorlaws::bench
