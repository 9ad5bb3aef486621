#pragma once

#include <optional>
#include <string>

#include <tensorlaws/core/subject.hpp>

namespace tensorlaws::detail {

/// Whether this process was started as a child, and if so with what text from its parent.
const std::optional<std::string>& child_brief();

/// The child's side: runs what the parent sends on `subject`, and returns when it is let go.
void serve(Subject& subject);

}  // namespace tensorlaws::detail
