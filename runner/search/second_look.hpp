#pragma once

#include <span>
#include <string>

#include "runner/search/search.hpp"

namespace tensorlaws::detail {

/// A new failure is in doubt if its process has run a step that is known to be undefined behaviour.
/// It then stands only if it recurs in a fresh process with none of those steps: alone, or after
/// `history`. Otherwise this gives the title of the finding that the case counts for.
const std::string* second_look(Harness& harness, const Laws& laws, const Known& known,
                               const Trial& trial, std::span<const CaseId> history,
                               const Failure& failure);

}  // namespace tensorlaws::detail
