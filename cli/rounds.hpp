#pragma once

#include <cstddef>
#include <vector>

#include "runner/search/law.hpp"

// How `check` goes round the laws. `restarts` says that each turn has a new process.
namespace tensorlaws::detail {

/// The end of the round that starts at case `first`. Every law gets a few cases before any gets
/// many.
Int end_of_round(Int first, bool timed, bool restarts);

/// The laws that one job runs in a row, in one round.
using Turn = std::vector<std::size_t>;

/// The `chosen` of `laws`, in their order. A family shares a turn if that spares processes.
std::vector<Turn> turns_of(const Laws& laws, const std::vector<std::size_t>& chosen, bool restarts);

}  // namespace tensorlaws::detail
