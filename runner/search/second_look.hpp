#pragma once

#include <span>
#include <string>

#include "runner/search/search.hpp"

namespace tensorlaws::detail {

/// A verdict, and for a failure what it is blamed on and the title of any finding that excuses it.
struct Ruling {
  Verdict verdict;
  Diagnosis diagnosis = {};
  const std::string* excuse = nullptr;
};

/// A new failure is in doubt if it is a hang, or if its process has run a step that is known to be
/// undefined behaviour. It then stands only if it recurs in a fresh process with full patience and
/// none of those steps: alone, or after `history`. Otherwise the case is that finding's, or was
/// slow.
Ruling second_look(Harness& harness, const Laws& laws, const Known& known, const Trial& trial,
                   std::span<const CaseId> history, Ruling first);

}  // namespace tensorlaws::detail
