#pragma once

#include "runner/search/law.hpp"

namespace tensorlaws::detail {

struct Clause;

/// Every law on tensors, in the order of the spec.
const Laws& all_laws();

/// Those that are not huge.
const Laws& ordinary_laws();

/// `clause` as a RapidCheck generator of programs, which shrink as `smaller_programs` says.
Law law_of(const Clause& clause);

}  // namespace tensorlaws::detail
