#pragma once

#include "runner/run/test_bodies.hpp"

namespace tensorlaws::detail {

/// Checks the `body_subject` in `harness`, which is check number `check` of the test that its
/// target names. A failure is shrunk and saved. If the settings name a file, it replays that
/// instead.
TestOutcome check_body(Harness& harness, Int check, const ReplayWatcher& watcher);

}  // namespace tensorlaws::detail
