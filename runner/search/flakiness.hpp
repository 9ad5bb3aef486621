#pragma once

#include <optional>

#include "runner/isolation/harness.hpp"

// Tells a failure that comes by chance from one that depends on what its process did before.
namespace tensorlaws::detail {

struct FirstFailure {
  /// From 1.
  Int run = 0;
  Failure failure;
};

/// Runs `trial` again and again, at most `runs` times, until it fails in that way.
std::optional<FirstFailure> first_failure(Harness& harness, const Trial& trial, FailureKind kind,
                                          Int runs);

struct Steadiness {
  /// It fails as the first case of every process.
  bool fails_at_once = false;
  /// If fresh processes differ in when it first fails, about how many runs that takes. Otherwise 0.
  Int runs_per_failure = 0;
};

Steadiness steadiness_of(Harness& harness, const Trial& trial, FailureKind kind);

}  // namespace tensorlaws::detail
