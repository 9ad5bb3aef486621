#pragma once

#include <memory>

#include <tensorlaws/core/subject.hpp>

#include "runner/protocol/channel.hpp"

namespace tensorlaws::detail {

/// The worker at the other end of `channel`, as docs/protocol.md describes it. A mistake in its
/// answer to `hello` is a `UsageError`, and a later one makes a step `unusable`.
std::shared_ptr<Subject> protocol_subject(Channel& channel);

}  // namespace tensorlaws::detail
