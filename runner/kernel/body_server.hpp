#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "runner/kernel/body_run.hpp"

// The side of a kernel check on which the body runs.
namespace tensorlaws::detail {

struct Body {
  /// Leaves each tensor's model in its `wanted`, or throws one of endings.hpp.
  std::function<void(BodyRun&)> run;
  BodyTraits traits = {};
};

/// Runs the cases of a batch, up to the first that fails, and gives their journal.
std::string run_batch_here(const Body& body, std::string_view requests);

/// As a child: runs what the parent sends, and returns when it is let go.
void serve_body(const Body& body, Language language);

}  // namespace tensorlaws::detail
