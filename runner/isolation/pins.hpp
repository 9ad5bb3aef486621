#pragma once

#include <tensorlaws/core/setup.hpp>

#include "runner/support/settings.hpp"

namespace tensorlaws::detail {

/// `variety`, as --dtype and --option narrow it. Throws a `UsageError` for what it lacks.
Variety pinned(Variety variety, const Settings& settings);

}  // namespace tensorlaws::detail
