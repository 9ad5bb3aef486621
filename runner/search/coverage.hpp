#pragma once

#include <map>
#include <string>

#include "runner/model/traits.hpp"

namespace tensorlaws::detail {

/// How many cases fell in each class that matters, by the class's name. The names are "empty",
/// "rank 0", "strided", "past a tile", "past 2^16", "special values", "negative position",
/// "refused N" for each code, and such as "type i8" and "option order=F".
using Coverage = std::map<std::string, Int, std::less<>>;

/// The classes of a type and of options: those of one case, and all that may be drawn.
Traits setup_classes(const Setup& setup, const Scope& scope);
Traits setup_classes(const Scope& scope);

/// Adds one to each class that `trial` is in.
void count_classes(const Trial& trial, const Scope& scope, Coverage& coverage);

}  // namespace tensorlaws::detail
