#pragma once

#include <optional>

#include "runner/model/forecaster.hpp"

namespace tensorlaws::detail {

/// `trial` with plainer operations in the place of those that a library may build from them: a
/// `slice` for a `narrow`, say. None if it has no such step that the scope lets change.
/// With `only`, every other step stays as it is.
std::optional<Trial> respelt(const Trial& trial, const Scope& scope,
                             std::optional<std::size_t> only = {});

}  // namespace tensorlaws::detail
