#pragma once

#include <functional>
#include <vector>

#include "runner/kernel/attempts.hpp"

namespace tensorlaws::detail {

struct ShrunkCase {
  Attempt failed;
  /// The last that were tried and passed. They lie just beside the failure.
  std::vector<Attempt> neighbours = {};
};

/// Drops twists, and makes integers, lists, choices and cells plainer, while the case fails in the
/// same way. No step goes to a failure for which `is_another` holds.
ShrunkCase shrunk_case(Attempts& attempts, Attempt failed,
                       const std::function<bool(const Attempt&)>& is_another);

}  // namespace tensorlaws::detail
