// The suite's own speed, and how time and memory grow. Takes Hypothesis's cases a second.

#include <sys/resource.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <cstring>
#include <utility>

#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <tensorlaws/impl.hpp>

#include "libraries/impl/impl_subject.hpp"
#include "properties/clause.hpp"
#include "properties/laws.hpp"
#include "runner/isolation/serve.hpp"
#include "runner/isolation/wire.hpp"
#include "runner/search/search.hpp"

namespace tensorlaws::detail {
namespace {

double best_seconds(int repeats, auto work) {
  double best = 1e9;
  for (int repeat = 0; repeat < repeats; ++repeat) {
    const auto start = std::chrono::steady_clock::now();
    work();
    best = std::min(best, Seconds(std::chrono::steady_clock::now() - start).count());
  }
  return best;
}

/// From generation to verdict, with the subject in a child process.
double seconds_to_check(Int cases, const std::function<void(Script&, Draw&)>& write) {
  const Laws laws{law_of({"bench.cells", "Every cell is the reference's.", write})};
  const Command child{
      "/proc/self/exe", {"suite_bench"}, {fmt::format("{}=impl", wire::child_variable)}};
  return best_seconds(3, [&] {
    Harness harness({"impl", impl_subject(), child}, {.cases = cases});
    if (Search(harness, laws, KnownFindings()).check(0).passed != cases)
      throw std::logic_error("a case did not pass");
  });
}

Named input_of(Script& s, Draw& draw, const Ints& dims) {
  return s.from_values(dims, draw.values(dims));
}

void permute(Script& s, Draw& draw, const Ints& dims) {
  const Named input = input_of(s, draw, dims);
  s.apply(input, op::Permute{draw.permutation(dims.size())});
}

/// On the shapes of hypothesis_peer.py.
void small_permute(Script& s, Draw& draw) {
  Ints dims(draw.between(0, 4));
  for (Int& extent : dims) extent = draw.between(1, 4);
  permute(s, draw, dims);
}

void report_growth_of_a_law(std::string_view what, Int size, auto write) {
  const auto seconds = [&](Int count) {
    return seconds_to_check(20, [&](Script& s, Draw& draw) { write(s, draw, count); });
  };
  fmt::print("Ten times the {}, to {}: a law's time x{:.1f}\n", what, 10 * size,
             seconds(10 * size) / seconds(size));
}

void report_growth_of_laws() {
  report_growth_of_a_law("cells of a permute", 20'000, [](Script& s, Draw& draw, Int cells) {
    permute(s, draw, {cells / 100, 100});
  });
  report_growth_of_a_law("cells of a pad", 20'000, [](Script& s, Draw& draw, Int cells) {
    s.apply(input_of(s, draw, {cells / 100, 100}), op::Pad{{2, 2}, {2, 2}, PadMode::reflect});
  });
  report_growth_of_a_law("indices of an index_select", 20'000,
                         [](Script& s, Draw& draw, Int count) {
                           const Named input = input_of(s, draw, {100});
                           s.apply(input, op::IndexSelect{0, draw.indices(100, count, Use::read)});
                         });
  report_growth_of_a_law("indices of a scatter", 20'000, [](Script& s, Draw& draw, Int count) {
    const Named input = input_of(s, draw, {count});
    s.apply(input, op::Scatter{0, draw.indices(count, count, Use::write), input.slot});
  });
  report_growth_of_a_law("indices of a pick", 20'000, [](Script& s, Draw& draw, Int count) {
    const item::IndexTensor rows{{count}, draw.indices(100, count, Use::read)};
    const item::IndexTensor columns{{count}, draw.indices(7, count, Use::read)};
    s.apply(input_of(s, draw, {100, 7}), op::Pick{{rows, columns}});
  });
  report_growth_of_a_law("indices of a put", 20'000, [](Script& s, Draw& draw, Int count) {
    const Named target = input_of(s, draw, {2 * count});
    const item::IndexTensor places{{count}, draw.indices(2 * count, count, Use::write)};
    s.perform(target, op::Put{{places}, input_of(s, draw, {count}).slot});
  });
  report_growth_of_a_law("inputs of a concat", 100, [](Script& s, Draw& draw, Int count) {
    Slots others;
    while (std::ssize(others) < count - 1) others.push_back(input_of(s, draw, {3, 4}).slot);
    s.apply(input_of(s, draw, {3, 4}), op::Concat{others, 1});
  });
}

double peak_kib() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return static_cast<double>(usage.ru_maxrss);
}

double seconds_for_reshapes(Int cells) {
  impl::Tensor t = impl::filled({cells}, 0.f, wide_limits).value();
  const Ints dims{2, cells / 2};
  return best_seconds(50, [&] {
    for (int call = 0; call < 10'000; ++call) t = impl::reshape(std::move(t), dims).value();
  });
}

double seconds_for_views(Int cells) {
  const impl::Tensor t = impl::filled({2, cells / 2}, 0.f, wide_limits).value();
  return best_seconds(50, [&] {
    for (int call = 0; call < 10'000; ++call)
      benchmark::DoNotOptimize(impl::transpose(t.view(), 0, 1));
  });
}

/// The seconds for a transpose of `rows` by 1000 cells, and for a plain copy of them.
std::pair<double, double> seconds_to_move(Int rows) {
  const impl::Tensor t = impl::filled({rows, 1000}, 0.f, wide_limits).value();
  const impl::View turned = impl::transpose(t.view(), 0, 1).value();
  std::vector<F32> out(turned.shape().numel());
  const double ours =
      best_seconds(10, [&] { benchmark::DoNotOptimize(impl::copy_to(turned, out)); });
  return {ours, best_seconds(10, [&] {
            benchmark::DoNotOptimize(std::memcpy(out.data(), t.data(), out.size() * sizeof(F32)));
          })};
}

/// Each cache that the buffers outgrow makes a step, which `memcpy` shows too.
void report_growth_of_a_permute() {
  auto before = seconds_to_move(10);
  for (Int rows = 100; rows <= 100'000; rows *= 10) {
    const auto now = seconds_to_move(rows);
    fmt::print("Ten times the cells, to {:>9}: a permute's time x{:.1f}, memcpy's x{:.1f}\n",
               rows * 1000, now.first / before.first, now.second / before.second);
    before = now;
  }
}

void report(double hypothesis_rate) {
  constexpr Int cases = 20'000;
  const double few = seconds_to_check(cases, small_permute);
  const double memory = peak_kib();
  const double many = seconds_to_check(10 * cases, small_permute);
  const double rate = 10 * cases / many;
  fmt::print("Cases a second: ours {:.0f}, Hypothesis {:.0f}\n", rate, hypothesis_rate);
  fmt::print("Ten times the cases: time x{:.1f}, peak memory x{:.2f}\n", many / few,
             peak_kib() / memory);

  report_growth_of_laws();
  report_growth_of_a_permute();
  fmt::print("10^7 cells over 10: a reshape of an rvalue x{:.2f}, a view x{:.2f}\n",
             seconds_for_reshapes(10'000'000) / seconds_for_reshapes(10),
             seconds_for_views(10'000'000) / seconds_for_views(10));
  fmt::print("suite/hypothesis: {:.0f}\n", rate / hypothesis_rate);
}

}  // namespace
}  // namespace tensorlaws::detail

int main(int argc, char** argv) try {
  using namespace tensorlaws::detail;
  if (child_brief()) {
    serve(*impl_subject());
    return 0;
  }
  if (argc != 2) throw UsageError("usage: suite_bench HYPOTHESIS_CASES_A_SECOND");
  report(std::stod(argv[1]));
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
