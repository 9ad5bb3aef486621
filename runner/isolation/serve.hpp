#pragma once

#include <functional>
#include <optional>
#include <string>

#include <tensorlaws/core/subject.hpp>

#include "runner/isolation/wire.hpp"

namespace tensorlaws::detail {

/// Whether this process was started as a child, and if so with what text from its parent.
const std::optional<std::string>& child_brief();

/// The child's side: runs what the parent sends on `subject`, and returns when it is let go.
void serve(Subject& subject);

struct ServedBatch {
  const wire::Words& words;
  wire::Header& header;

  /// Adds to what the parent will read, even if this process then dies.
  void append(std::span<const std::byte> bytes) const;
};

/// As `serve`, for any kind of case. `run` counts each case in the header as it is done.
void serve_batches(const Declaration& declaration,
                   const std::function<void(const ServedBatch&)>& run);

}  // namespace tensorlaws::detail
