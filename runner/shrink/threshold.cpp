#include "runner/shrink/threshold.hpp"

#include <algorithm>
#include <bit>
#include <chrono>
#include <numeric>

#include <fmt/format.h>

#include "generators/shrink/rescale.hpp"
#include "runner/explain/difference.hpp"
#include "runner/isolation/recurrence.hpp"
#include "runner/model/huge.hpp"

namespace tensorlaws::detail {
namespace {

constexpr Seconds time_by_default{60};
constexpr Seconds time_past_the_default{600};

std::string size_in_words(const Program& program) {
  const Ints dims = largest_shape(program);
  const Int cells = cell_count(dims);
  const Int exponent = std::bit_width(static_cast<std::uint64_t>(cells + cells / 2)) - 1;
  const Int excess = cells - (Int{1} << exponent);
  return fmt::format(
      "{}, of 2^{}{} cells", bracketed(dims), exponent,
      excess == 0 ? "" : fmt::format(" {} {}", excess < 0 ? '-' : '+', std::abs(excess)));
}

class ThresholdSearch {
 public:
  ThresholdSearch(Harness& harness, const KnownFindings& known, const Counterexample& whole)
      : harness_(harness), known_(known), whole_(whole), found_(whole) {
    found_.failure.reset();
  }

  Counterexample run() {
    // If it fails whatever its longest axis is, the next longest may be what counts.
    while (scale_of(program()) > least_scale && fails(rescaled(program(), least_scale))) {
    }
    // Rounding spares many sizes past its threshold, so those in between prove nothing.
    for (const Threshold& threshold : thresholds) {
      const Int cells = threshold.cells(program().setup.dtype());
      if (2 * cells <= largest_tensor(found_.trials.back()))
        fails(rescaled(program(), scale_within(program(), cells) + 1));
    }
    close_in(program());
    if (!found_.failure) fails(program());
    if (!found_.failure) {
      found_.runs_per_failure = harness_.stop() == Stop::no ? repeats_while_in_doubt : 0;
      return found_;
    }
    Program ordinary = program();
    ordinary.setup.is_huge = false;
    if (largest_tensor(found_.trials.back()) <= generated_cells && fails(std::move(ordinary)))
      return found_;
    if (works_) {
      found_.notes.push_back(
          fmt::format("It fails with a tensor {}.\nThe last size that works is {}.",
                      size_in_words(program()), size_in_words(*works_)));
    }
    return found_;
  }

 private:
  Program program() const { return found_.trials.back().program; }

  void close_in(const Program& drawn) {
    const Seconds allowed =
        is_past_the_default(found_.trials.back()) ? time_past_the_default : time_by_default;
    Int low = least_scale;
    Int high = scale_of(drawn);
    const auto try_scale = [&](Int scale) {
      if (scale <= low || scale >= high) return;
      found_.is_partly_shrunk =
          std::chrono::steady_clock::now() - start_ > allowed || harness_.stop() != Stop::no;
      if (!found_.is_partly_shrunk) (fails(rescaled(drawn, scale)) ? high : low) = scale;
    };
    // Most thresholds are at a power of two, or one beside it.
    auto cells =
        static_cast<Int>(std::bit_floor<std::uint64_t>(largest_tensor(found_.trials.back())));
    for (; cells > least_scale && low == least_scale; cells /= 2)
      try_scale(scale_within(drawn, cells - 1));
    for (int step = 0; step < 3; ++step) try_scale(low + 1);
    while (high - low > 1 && !found_.is_partly_shrunk) try_scale(std::midpoint(low, high));
  }

  /// Keeps `program` as the smallest that fails so, or as the largest that works.
  bool fails(Program program) {
    const Profile& profile = harness_.scope().profile;
    const bool is_huge = program.setup.is_huge;
    auto trial = admit(std::move(program), is_huge ? harness_.replay_scope() : harness_.scope());
    if (!trial || known_.avoids(*trial, profile)) return false;
    const Signature& wanted = whole_.diagnosis.signature;
    const Recurrence again = recurrence_of(harness_, {&*trial, 1}, profile,
                                           {.afresh = harness_.has_failed()}, of_kind(wanted.kind));
    if (is_huge && !again.verdict.failure && !again.verdict.skipped) works_ = trial->program;
    if (!again) return false;
    const Failure& failure = again.verdict.failure.value();
    Failure blamed = failure;
    blamed.signature = wanted;
    blamed.culprit = whole_.diagnosis.step;
    Diagnosis diagnosis = diagnosis_of(*trial, profile, blamed);
    if (known_.excuse(diagnosis)) return false;
    found_.diagnosis = std::move(diagnosis);
    found_.failure = failure;
    found_.last_words = again.last_words;
    found_.trials = {std::move(*trial)};
    return true;
  }

  Harness& harness_;
  const KnownFindings& known_;
  const Counterexample& whole_;
  Counterexample found_;
  std::optional<Program> works_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace

Counterexample at_its_threshold(Harness& harness, const KnownFindings& known,
                                const Counterexample& whole) {
  harness.restart();
  Counterexample found = ThresholdSearch(harness, known, whole).run();
  if (!found.trials.back().program.setup.is_huge) return found;
  // Nothing has shown that it needs more than its size, and perhaps a view.
  Traits traits = huge_traits_of(found.trials.back(), false);
  if (found.diagnosis.traits.contains("strided operand")) traits.insert("strided operand");
  found.diagnosis.traits = std::move(traits);
  return found;
}

}  // namespace tensorlaws::detail
