#pragma once

#include <functional>
#include <optional>
#include <ostream>
#include <vector>

#include "runner/run/test_bodies.hpp"

namespace tensorlaws::detail {

struct BodyCheck {
  /// Which check of the test it is, from 1. The target's name is that of the test.
  Int number = 1;
  /// In place of a count of cases.
  std::optional<Seconds> time = {};
  /// Hears of each case of a replay, and why it was not judged.
  ReplayWatcher watcher = {};
  /// The calls that a saved program stands for, if the check can make them.
  std::function<std::vector<KernelDraw>(const Program&)> draws_of = {};
};

/// Checks the body in `harness`. Each failure is shrunk and saved. If the settings name a file, it
/// replays or shrinks that instead. Throws a `UsageError` for a mistake in the test.
TestOutcome check_body(Harness& harness, const BodyCheck& check, std::ostream& out);

}  // namespace tensorlaws::detail
