// Times the copy loop beside memcpy and its peers.
// Usage: permute_bench [Google Benchmark's flags] [NumPy|PyTorch INTERPRETER]...

#include <benchmark/benchmark.h>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include <tensorlaws/impl/copy.hpp>

#include "eigen_peer.hpp"
#include "python_peer.hpp"
#include "turns.hpp"
#include "workloads.hpp"

namespace tensorlaws::bench {
namespace {

struct Contender {
  std::string name;
  /// The seconds of `repeats` copies after untimed ones, if it can do the workload.
  std::function<std::optional<double>(const Workload& workload, Int repeats)> time;
};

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
            return peer->time(as_strided_copy(workload), repeats);
          }};
}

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
    turns.push_back({workload.group + "/" + name_of(workload) + "/" + contender.name,
                     cells_copied(workload),
                     [&](Int repeats) { return contender.time(workload, repeats).value(); }});
  }
  return turns;
}

void run(const std::vector<std::string>& arguments) {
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
  Contest contest;
  for (const Workload& workload : workloads)
    contest.push_back(checked_turns(workload, contenders, buffers.out()));
  run_turns(contest);
}

}  // namespace
}  // namespace tensorlaws::bench

int main(int argc, char** argv) {
  return tensorlaws::bench::bench_main(argc, argv, tensorlaws::bench::run);
}
