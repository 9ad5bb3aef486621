#pragma once

#include <functional>

#include "runner/kernel/attempts.hpp"

namespace tensorlaws::detail {

/// Drops twists, and makes integers, lists, choices and cells plainer, while the case fails in the
/// same way. No step goes to a failure for which `is_another` holds.
Attempt shrunk_case(Attempts& attempts, Attempt failed,
                    const std::function<bool(const Attempt&)>& is_another);

}  // namespace tensorlaws::detail
