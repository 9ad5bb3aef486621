#pragma once

#include <tensorlaws/core/subject.hpp>

namespace tensorlaws::detail {

/// Serves `subject` from inside a test. An assertion that fails in it fails the step that it is in,
/// and a `GTEST_SKIP` skips the case.
[[noreturn]] void serve_in_test(Subject& subject);

}  // namespace tensorlaws::detail
