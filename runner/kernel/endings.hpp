#pragma once

#include <string>

#include "runner/model/verdict.hpp"

// What is thrown to end a run of a body. A `UsageError` is a mistake in the test.
namespace tensorlaws::detail {

/// This draw is of no use.
struct Redraw {
  enum class Because { unsuitable, too_large, twist_does_not_fit };
  std::string reason;
  Because because = Because::unsuitable;
};

struct SkippedCase {
  std::string reason;
};

/// The kernel threw. That fails a plain case, and is only counted on a twisted one.
struct KernelRefusal {
  std::string message;
};

/// The run was to go only so far.
struct CallsAreOver {};

struct KernelFault {
  FailureKind kind = FailureKind::cells;
  std::string message = {};
  /// What a known finding must do again: the message, less its values and its wording.
  std::string statement = {};
  /// Of the value that was wanted.
  Specials specials = 0;
};

}  // namespace tensorlaws::detail
