#include "runner/isolation/recurrence.hpp"

#include <algorithm>
#include <chrono>
#include <set>

namespace tensorlaws::detail {
namespace {

constexpr Seconds longest_round{5};

}  // namespace

Likeness of_kind(FailureKind kind) {
  return [kind](const Failure& failure) { return failure.signature.kind == kind; };
}

Frequency frequency_of(Harness& harness, const Tries& tries,
                       const std::function<bool(bool starts_a_round)>& fails) {
  /// The run on which each round failed, or 0.
  std::set<Int> firsts;
  Int failures = 0;
  Int all_runs = 0;
  for (Int round = 0; round < tries.rounds; ++round) {
    if (tries.afresh) harness.restart();
    const auto start = std::chrono::steady_clock::now();
    const auto has_time = [&] {
      return std::chrono::steady_clock::now() - start < longest_round && harness.stop() == Stop::no;
    };
    bool failed = false;
    Int run = 0;
    while (!failed && run < tries.runs && (run == 0 || has_time())) failed = fails(run++ == 0);
    firsts.insert(failed ? run : 0);
    failures += failed ? 1 : 0;
    all_runs += run;
  }
  if (failures == 0) return {};
  return {firsts == std::set<Int>{1} ? Fails::always : Fails::sometimes,
          firsts.size() > 1 ? std::max<Int>(all_runs / failures, 2) : 0};
}

void repeat_until(Harness& harness, Int repeats, const std::function<bool()>& ends) {
  constexpr Int most_processes = 25;
  const Int in_hand = (repeats + 1) / 2;
  const Int in_each = (repeats - in_hand) / most_processes + 1;
  for (Int run = 0; run < repeats; ++run) {
    if (run >= in_hand && (run - in_hand) % in_each == 0) harness.restart();
    if (ends()) return;
  }
}

Recurrence recurrence_of(Harness& harness, std::span<const Trial> trials, const Profile& profile,
                         const Tries& tries, const Likeness& is_it) {
  Recurrence found;
  bool has_failed = false;
  static_cast<Frequency&>(found) = frequency_of(harness, tries, [&](bool starts_a_round) {
    const auto sent = starts_a_round ? trials : trials.last(1);
    auto [last, verdict] = harness.run_through(sent, profile, tries.terms);
    const bool failed =
        last + 1 == sent.size() && verdict.failure && (!is_it || is_it(*verdict.failure));
    if (!failed && has_failed) return false;
    found.verdict = std::move(verdict);
    found.trial = trials.size() - sent.size() + last;
    if (!failed) return false;
    found.last_words = found.verdict.failure.value().last_words;
    if (found.last_words.empty()) found.last_words = harness.last_words();
    return has_failed = true;
  });
  return found;
}

Verdict verdict_of_repeats(Harness& harness, const Trial& trial, const Profile& profile,
                           Int repeats, Terms terms) {
  Verdict verdict;
  repeat_until(harness, repeats, [&] {
    verdict = harness.run(trial, profile, terms);
    return verdict.failure || verdict.skipped;
  });
  return verdict;
}

Verdict own_verdict(Harness& harness, const Trial& trial, const Profile& profile, Terms terms,
                    const Likeness& is_expected) {
  const bool may_be_spoilt = harness.has_failed();
  Verdict verdict = harness.run(trial, profile, terms);
  const auto& failure = verdict.failure;
  if (!may_be_spoilt || !failure || !may_be_aftermath(trial, *failure) ||
      (is_expected && is_expected(*failure)))
    return verdict;
  return recurrence_of(harness, {&trial, 1}, profile, {.terms = terms}).verdict;
}

}  // namespace tensorlaws::detail
