#pragma once

#include <functional>
#include <span>
#include <string>

#include "runner/isolation/harness.hpp"

// The one way in which a failure is tried again.
namespace tensorlaws::detail {

enum class Fails { never, sometimes, always };

/// How hard to try.
struct Tries {
  Int rounds = 1;
  /// A round runs the last trial up to so many times, for a few seconds at most, until it fails.
  Int runs = 1;
  /// Each round has a fresh process. Otherwise all use the one in hand.
  bool afresh = true;
  Terms terms = {};
};

struct Frequency {
  /// `always` if every round failed on its first run.
  Fails fails = Fails::never;
  /// If the rounds differ, chance is in play: about how many runs it takes to fail. Otherwise 0.
  Int runs_per_failure = 0;

  explicit operator bool() const { return fails != Fails::never; }
};

/// For any kind of case. `fails` runs it once, and is told whether that starts a round.
Frequency frequency_of(Harness& harness, const Tries& tries,
                       const std::function<bool(bool starts_a_round)>& fails);

/// Calls `ends` up to so many times, until it holds. Half the calls are in fresh processes, since a
/// library may choose its path once in each.
void repeat_until(Harness& harness, Int repeats, const std::function<bool()>& ends);

struct Recurrence : Frequency {
  /// The last that counted as the failure. If none did, the last of all.
  Verdict verdict = {};
  /// Which trial that is on. One before the last has killed the subject.
  std::size_t trial = 0;
  std::string last_words = {};
};

/// Whether a failure is the one in question. An empty function takes any.
using Likeness = std::function<bool(const Failure&)>;

Likeness of_kind(FailureKind kind);

/// Whether the last of `trials` fails always, sometimes or never, when the others have run before
/// it. Throws a `UsageError` if the subject can no longer be run.
Recurrence recurrence_of(Harness& harness, std::span<const Trial> trials, const Profile& profile,
                         const Tries& tries = {}, const Likeness& is_it = {});

/// Runs `trial` up to so many times, until it fails or is skipped.
Verdict verdict_of_repeats(Harness& harness, const Trial& trial, const Profile& profile,
                           Int repeats, Terms terms = {});

/// The verdict on `trial`. It comes from the process in hand, unless an earlier failure there may
/// be its cause. A failure for which `is_expected` holds is never doubted.
Verdict own_verdict(Harness& harness, const Trial& trial, const Profile& profile, Terms terms = {},
                    const Likeness& is_expected = {});

}  // namespace tensorlaws::detail
