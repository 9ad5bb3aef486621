#pragma once

#include <memory>
#include <optional>
#include <string>

#include "runner/run/test_bodies.hpp"

// What a suite and a kernel check share: running a law, or a replay, from inside a test.
namespace tensorlaws::detail {

/// A target whose child is this binary, running the current test again with `brief`.
/// `replay_filter` picks the test that replays a file.
Target target_in_this_test(std::string name, std::shared_ptr<Subject> subject,
                           const std::string& brief, const std::string& replay_filter);

/// In a child that is in the test which it was started for, the `brief` that it was given.
std::optional<std::string_view> brief_for_this_test();

/// Whether every other test of this run has started.
bool is_last_test();

/// Whether TENSORLAWS_REPLAY names a file.
bool is_replay();

/// "Suite.Test", or empty outside a test.
std::string current_test_name();

/// Runs `test` with the environment's settings over `defaults`. A bad setting or file is a failure.
TestOutcome run_in_test(Target target, const Settings& defaults,
                        const std::function<TestOutcome(Harness&)>& test);

/// Checks one law, or replays the file that the settings name.
TestOutcome check_or_replay(Harness& harness, const Laws& laws, std::size_t law, RunMemory& memory);

}  // namespace tensorlaws::detail
