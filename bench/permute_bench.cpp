// Times the copy kernel beside memcpy and its peers. report.py makes tables of the JSON output.
// Usage: permute_bench [Google Benchmark's flags] [NumPy|PyTorch INTERPRETER]...

#include <benchmark/benchmark.h>
#include <sched.h>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstring>
#include <functional>
#include <iostream>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include <tensorlaws/impl/copy.hpp>

#include "eigen_peer.hpp"
#include "python_peer.hpp"
#include "workloads.hpp"

namespace tensorlaws::bench {
namespace {

/// Each workload is visited at several times, so that a noisy minute does not decide its figure.
constexpr int visits = 5;
/// In a visit the contenders take turns, and each round reverses the order of the one before.
constexpr int rounds = 4;
/// The last-level cache takes many passes to settle. With one, memcpy is timed too slow.
constexpr double warm_up_seconds = 0.004;
/// A small workload is repeated until a turn has copied about this many cells.
constexpr Int cells_in_a_turn = 1 << 22;

struct Contender {
  std::string name;
  /// The seconds of `repeats` copies after untimed ones, if it can do the workload.
  std::function<std::optional<double>(const Workload& workload, Int repeats)> time;
};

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

Int cells_copied(const Workload& workload) { return cell_count(as_strided_copy(workload).dims); }

std::vector<Contender> native_contenders(const F32* in, F32* out) {
  const auto plain = [=](const Workload& workload, Int repeats) {
    const std::size_t bytes = cells_copied(workload) * sizeof(F32);
    return seconds_of(repeats, [&] { std::memcpy(out, in, bytes); });
  };
  const auto ours = [=](const Workload& workload, Int repeats) {
    const StridedCopy copy = as_strided_copy(workload);
    return seconds_of(repeats, [&] {
      impl::strided_copy(in + copy.in.offset, copy.in.strides, out + copy.out.offset,
                         copy.out.strides, copy.dims);
    });
  };
  const auto eigen = [=](const Workload& workload, Int repeats) {
    return seconds_of(repeats, [&] { eigen_copy(workload, in, out); });
  };
  benchmark::AddCustomContext("Eigen", eigen_version());
  return {{"memcpy", plain}, {"ours", ours}, {"Eigen", eigen}};
}

Contender python_contender(const std::string& library, const std::string& interpreter,
                           const SharedBuffers& buffers) {
  const auto peer = std::make_shared<PythonPeer>(library, interpreter, buffers);
  benchmark::AddCustomContext(library, peer->version());
  return {library, [peer](const Workload& workload, Int repeats) {
            return peer->time(as_strided_copy(workload), repeats, warm_up_seconds);
          }};
}

struct Turn {
  const Workload* workload;
  const Contender* contender;
};

/// The turns of one round of a workload. Throws if an output differs from the oracle's.
std::vector<Turn> checked_turns(const Workload& workload, const std::vector<Contender>& contenders,
                                std::span<F32> out) {
  const F32 blank = F32::from_bits(0xffff'ffff);
  const std::vector<F32> expected = expected_output(workload, blank);
  const std::span<F32> actual = out.first(expected.size());
  std::vector<Turn> turns;
  for (const Contender& contender : contenders) {
    std::ranges::fill(actual, blank);
    if (!contender.time(workload, 0)) continue;
    if (contender.name != "memcpy" && !std::ranges::equal(actual, expected)) {
      throw std::runtime_error(contender.name + " is wrong on " + name_of(workload));
    }
    turns.push_back({&workload, &contender});
  }
  return turns;
}

void register_turn(Turn turn) {
  const Workload& workload = *turn.workload;
  const std::string name = workload.group + "/" + name_of(workload) + "/" + turn.contender->name;
  const Int repeats = std::max<Int>(1, cells_in_a_turn / cells_copied(workload));
  // Manual time, because a Python peer's clock must leave out the pipe to it.
  const auto take_turn = [turn, repeats](benchmark::State& state) {
    while (state.KeepRunningBatch(repeats)) {
      state.SetIterationTime(turn.contender->time(*turn.workload, repeats).value());
    }
  };
  benchmark::RegisterBenchmark(name.c_str(), take_turn)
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

void run(const std::vector<std::string>& arguments) {
  if (arguments.size() % 2 != 0) throw std::runtime_error("expected pairs: LIBRARY INTERPRETER");
  stay_on_this_core();
  const std::vector<Workload> workloads = all_workloads();
  Int most_cells = 0;
  for (const Workload& workload : workloads) {
    most_cells = std::max({most_cells, cell_count(workload.dims), cells_copied(workload)});
  }
  const SharedBuffers buffers(most_cells);
  std::ranges::generate(buffers.in(), [bits = 0U]() mutable { return F32::from_bits(bits++); });

  std::vector<Contender> contenders = native_contenders(buffers.in().data(), buffers.out().data());
  for (std::size_t k = 0; k < arguments.size(); k += 2) {
    contenders.push_back(python_contender(arguments[k], arguments[k + 1], buffers));
  }
  std::vector<Turn> schedule;
  for (const Workload& workload : workloads) {
    std::vector<Turn> turns = checked_turns(workload, contenders, buffers.out());
    for (int n = 0; n < rounds; ++n) {
      schedule.insert(schedule.end(), turns.begin(), turns.end());
      std::ranges::reverse(turns);
    }
  }
  for (int n = 0; n < visits; ++n) std::ranges::for_each(schedule, register_turn);
  benchmark::RunSpecifiedBenchmarks();
}

}  // namespace
}  // namespace tensorlaws::bench

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  try {
    tensorlaws::bench::run({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::cerr << "permute_bench: " << error.what() << '\n';
    return 1;
  }
  benchmark::Shutdown();
}
