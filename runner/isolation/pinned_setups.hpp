#pragma once

#include <tensorlaws/core/setup.hpp>

#include "runner/support/settings.hpp"

namespace tensorlaws::detail {

/// `setups`, as --dtype and --option narrow it. Throws a `UsageError` for what it lacks.
Setups pinned(Setups setups, const Settings& settings);

}  // namespace tensorlaws::detail
