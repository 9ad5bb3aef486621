// A user's test binary, with the fault that the variable FAULT names. test_suite.py runs it.

#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <thread>

#include <tensorlaws/gtest.hpp>

#include "mutants/library.hpp"
#include "sdk/cpp/tests/dense_library.hpp"

namespace {

bool has(std::string_view fault) {
  const char* chosen = std::getenv("FAULT");
  return chosen != nullptr && chosen == fault;
}

/// Leaves a child of its own behind, and both process numbers in the file that PIDS names.
[[noreturn]] void hang() {
  if (const char* path = std::getenv("PIDS")) {
    if (const pid_t child = fork(); child != 0)
      std::ofstream(path) << getpid() << ' ' << child << '\n';
  }
  while (true) pause();
}

void use_threads() {
  std::thread([] {}).join();
#ifdef _OPENMP
#pragma omp parallel num_threads(3)
#endif
  std::this_thread::yield();
}

void misbehave() {
  if (has("segfault")) std::raise(SIGSEGV);
  if (has("exit")) std::exit(0);
  if (has("hang")) hang();
  if (has("abort")) {
    std::cerr << "assertion failed: \x1b[31mrows == columns\n";
    std::abort();
  }
  std::vector<std::vector<char>> hoard;
  while (has("allocate")) hoard.emplace_back(1 << 24);
  if (has("print")) std::cout << std::string(10'000, 'x') << '\n';
  if (has("threads")) use_threads();
  if (has("unsupported")) throw tensorlaws::Unsupported{"no tall matrices"};
}

struct Faulty : DenseLibrary {
  Tensor permute(Tensor& t, List axes) {
    static int calls = 0;
    if (has("accept") && std::ranges::equal(axes, std::array{0, 0}) && t.dims.size() == 2) return t;
    Tensor result = DenseLibrary::permute(t, axes);
    if (t.dims.size() != 2 || t.dims[0] < 3 || t.dims[1] < 2) return result;
    misbehave();
    if (has("cell") || (has("second_call") && ++calls == 2))
      std::swap(result.cells[1], result.cells[2]);
    return result;
  }
};

struct ThreeFunctions {
  using Tensor = DenseLibrary::Tensor;
  using List = DenseLibrary::List;
  static Tensor from_values(List dims, std::span<const float> values) {
    return DenseLibrary().from_values(dims, values);
  }
  static auto dims(const Tensor& t) { return t.dims; }
  static float read(const Tensor& t, List at) { return DenseLibrary().read(t, at); }
};

/// Only a profile that promises an overlapping assign is sent one.
struct Smearing : tensorlaws::detail::mutants::Library {
  static tensorlaws::Profile profile() { return {.overlapping_assign = true}; }

  void assign(Tensor& target, Tensor& source) override {
    require(target.dims == source.dims);
    if (has("smear")) return copy(target, source);
    Library::assign(target, source);
  }
};

}  // namespace

TENSORLAWS_SUITE(Faulty, Faulty);
TENSORLAWS_SUITE(ThreeFunctions, ThreeFunctions);
TENSORLAWS_SUITE(Smearing, Smearing);

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  // After this, a child that was only forked would hang in its first parallel region.
  if (has("threads")) use_threads();
  return RUN_ALL_TESTS();
}
