#pragma once

#include <tensorlaws/core/subject.hpp>

#include "runner/kernel/body_server.hpp"

namespace tensorlaws::detail {

/// Serves `subject` from inside a test. An assertion that fails in it fails the step that it is in,
/// and a `GTEST_SKIP` skips the case.
/// It ends by throwing, so that the rest of the test is left out and its fixture is torn down.
[[noreturn]] void serve_in_test(Subject& subject);
[[noreturn]] void serve_in_test(const Body& body);

/// Exits, and tells the parent whether that teardown failed.
[[noreturn]] void end_child();

}  // namespace tensorlaws::detail
