#include "sdk/cpp/kernel/body_check.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <filesystem>
#include <iostream>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "generators/shrink/smaller.hpp"
#include "runner/explain/abridge.hpp"
#include "runner/explain/report.hpp"
#include "runner/isolation/recurrence.hpp"
#include "runner/run/counts.hpp"
#include "runner/shrink/saved_report.hpp"
#include "runner/support/text.hpp"
#include "sdk/cpp/kernel/body_subject.hpp"

namespace tensorlaws::detail {
namespace {

constexpr Seconds time_to_shrink{20};

/// A draw with all its integers, and how it fared.
struct Attempt {
  KernelDraw draw;
  Verdict verdict = {};
  std::string last_words = {};
};

/// `verdict` is the one that the harness has just given.
Attempt attempt_of(Harness& harness, KernelDraw draw, Verdict verdict) {
  std::string last_words = harness.last_words();
  take_integers(last_words, draw);
  return {std::move(draw), std::move(verdict), std::move(last_words)};
}

Attempt attempt(Harness& harness, const KernelDraw& draw, Terms terms = {}) {
  return attempt_of(harness, draw,
                    harness.run(trial_carrying(draw), harness.scope().profile, terms));
}

FailureKind kind_of(const Attempt& failed) { return failed.verdict.failure.value().signature.kind; }

long double magnitude_of(const KernelDraw& draw) {
  long double sum = 0;
  for (const auto& [name, value] : draw.integers)
    sum += std::fabs(static_cast<long double>(value) - 0.25L) + 1;
  return sum;
}

/// With one integer smaller, or all that equal it. The body holds each to its range.
std::vector<KernelDraw> smaller_draws(const KernelDraw& draw) {
  std::vector<KernelDraw> draws;
  for (std::size_t k = 0; k < draw.integers.size(); ++k) {
    const Int value = draw.integers[k].second;
    for (const Int smaller : smaller_numbers(value)) {
      draws.emplace_back(draw).integers[k].second = smaller;
      if (std::ranges::count(draw.integers, value, &std::pair<std::string, Int>::second) == 1)
        continue;
      for (auto& [name, other] : draws.emplace_back(draw).integers)
        other = other == value ? smaller : other;
    }
  }
  return draws;
}

Attempt shrunk(Harness& harness, const Attempt& original) {
  const auto start = std::chrono::steady_clock::now();
  Attempt best = original;
  for (bool improved = true; std::exchange(improved, false);) {
    for (const KernelDraw& draw : smaller_draws(best.draw)) {
      if (std::chrono::steady_clock::now() - start > time_to_shrink) break;
      Attempt next = attempt(harness, draw, terms_for(kind_of(original)));
      improved = next.verdict.failure && kind_of(next) == kind_of(best) &&
                 magnitude_of(next.draw) < magnitude_of(best.draw);
      if (!improved) continue;
      best = std::move(next);
      break;
    }
  }
  return best;
}

/// A failure, and what a replay needs in order to meet it.
struct Evidence {
  Attempt failed;
  std::vector<KernelDraw> earlier = {};
  Int repeats = 1;
};

/// The smallest draw that fails in a fresh process, if only at times. Failing that, `whole`.
Evidence reduced(Harness& harness, const Evidence& whole) {
  for (KernelDraw draw : {shrunk(harness, whole.failed).draw, whole.failed.draw}) {
    const Trial trial = trial_carrying(draw);
    const bool hung = kind_of(whole.failed) == FailureKind::hang;
    const Tries tries = hung ? Tries{} : Tries{.rounds = 4, .runs = 400};
    Recurrence again = recurrence_of(harness, {&trial, 1}, harness.scope().profile, tries);
    if (!again) continue;
    take_integers(again.last_words, draw);
    const Int repeats = again.fails == Fails::always
                            ? 1
                            : std::clamp(30 * again.runs_per_failure, tries.runs, most_repeats);
    return {{std::move(draw), std::move(again.verdict), std::move(again.last_words)}, {}, repeats};
  }
  return whole;
}

std::string fault_of(const Attempt& failed) {
  const Observation& seen = failed.verdict.failure.value().seen;
  if (seen.outcome == Outcome::out_of_memory) return "it ran out of memory";
  return (seen.outcome == Outcome::refused ? "it threw an exception: " : "") +
         abridged_message(seen.message);
}

std::string account_of(const Attempt& failed) {
  std::string integers;
  for (const auto& [name, value] : failed.draw.integers)
    integers += fmt::format("{}{} = {}", integers.empty() ? "" : ", ", printable(name), value);
  return fmt::format("  With:  {}\n  Fault: {}\n{}\n", integers, printable(fault_of(failed)),
                     from_the_subject(failed.last_words));
}

Report saved(const Harness& harness, const Evidence& evidence, const std::string& stem) {
  std::string text;
  for (const KernelDraw& draw : evidence.earlier)
    text += to_json({.program = {}, .kernel = draw}, JsonStyle::json_line);
  const Attempt& failed = evidence.failed;
  const SavedFailure finding{
      .kinds = {kind_of(failed)}, .summary = fault_of(failed), .repeats = evidence.repeats};
  text += to_json({.program = {}, .failure = finding, .kernel = failed.draw}, JsonStyle::readable);
  return save_for_replay(harness, stem, text);
}

std::string report_on(Harness& harness, const Attempt& first, std::vector<KernelDraw> earlier) {
  const std::string& test = harness.target().name;
  const std::size_t number = earlier.size() + 1;
  Evidence evidence{first, std::move(earlier), repeats_while_in_doubt};
  Report report = saved(harness, evidence, test + "-unshrunk");
  try {
    evidence = reduced(harness, evidence);
    const auto unshrunk = std::exchange(report, saved(harness, evidence, test)).file;
    if (std::error_code stays; unshrunk && report.file) std::filesystem::remove(*unshrunk, stays);
    if (evidence.repeats > 1) {
      report.text +=
          "  It does not always fail alone, so a replay repeats it, after any earlier cases in the "
          "file.\n  Look for state, or a race.\n";
    }
  } catch (const UsageError& error) {
    report.text += "  It is not shrunk: " + indented(error.what(), "");
  }
  return fmt::format("FAILED {} (seed {}, case {})\n{}{}", printable(test), harness.settings().seed,
                     number, account_of(evidence.failed), report.text);
}

/// Why `again` was not the case that `saved` describes, if so.
std::optional<std::string> misfit(const KernelDraw& saved, const Attempt& again) {
  if (again.verdict.skipped) return again.verdict.skipped;
  for (const auto& integer : saved.integers) {
    if (std::ranges::count(again.draw.integers, integer) == 0)
      return fmt::format("the check does not draw {} = {}", integer.first, integer.second);
  }
  return std::nullopt;
}

/// Every check of the test runs the case, since the one that saved it may have moved.
TestOutcome replay_body(Harness& harness, Int check, const std::filesystem::path& path,
                        const ReplayWatcher& watcher) {
  TestOutcome outcome{.skipped = "the file is not for this test"};
  const auto files = case_files_in(path);
  if (files.empty()) throw UsageError(printable(path.string()) + ": holds no .json or .jsonl file");
  for (const std::filesystem::path& file : files) {
    harness.restart();
    read_cases(file, harness.settings().max_replayed_cells, [&](const Case& one) {
      if (!one.kernel || one.kernel->test != harness.target().name)
        return watcher(one, "it is not for this test");
      outcome.skipped.reset();
      const Attempt again = attempt_of(
          harness, *one.kernel,
          verdict_of_repeats(harness, trial_carrying(*one.kernel), harness.scope().profile,
                             one.failure ? one.failure->repeats : 1));
      if (again.verdict.failure) {
        outcome.failures += fmt::format("FAILED {}\n{}", one.place, account_of(again));
        watcher(one, std::nullopt);
      } else if (one.kernel->check == check) {
        watcher(one, misfit(*one.kernel, again));
      } else if (check < one.kernel->check) {
        watcher(one, fmt::format("it is for check {} of the test", one.kernel->check));
      }
    });
  }
  return outcome;
}

}  // namespace

TestOutcome check_body(Harness& harness, Int check, const ReplayWatcher& watcher) {
  const Settings& settings = harness.settings();
  if (settings.shrinks) return {"tensorlaws: the files of check_kernel cannot be shrunk again\n"};
  if (settings.replay) return replay_body(harness, check, *settings.replay, watcher);

  LawResult result;
  std::vector<KernelDraw> earlier;
  for (Int index = 0; index < settings.cases; ++index) {
    const auto seed = static_cast<std::uint32_t>(scramble(scramble(settings.seed) + index));
    const Attempt next = attempt(harness, {harness.target().name, check, seed});
    if (next.verdict.failure) return {report_on(harness, next, std::move(earlier))};
    earlier.push_back(next.draw);
    const auto is_large = [](const auto& named) { return named.second > trivial_cells; };
    if (std::ranges::any_of(next.draw.integers, is_large)) {
      ++result.substantial.sent;
      result.substantial.passed = result.substantial.run += next.verdict.skipped ? 0 : 1;
    }
    if (next.verdict.skipped) {
      result.count_skip(*next.verdict.skipped);
    } else {
      ++result.passed;
    }
  }
  std::cout << coverage_lines(result, settings) << std::flush;
  if (const auto why = result.shortfall())
    return {"tensorlaws: too little was checked: " + printable(*why) + '\n'};
  return {};
}

}  // namespace tensorlaws::detail
