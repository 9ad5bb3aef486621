#pragma once

#include <string>

#include "runner/kernel/causes.hpp"

// One case of a kernel check in words. All of it is safe to print.
namespace tensorlaws::detail {

/// "rows = 2, dtype = f16"
std::string choices_in_words(const Attempt& attempt);

/// What was drawn, what went wrong, each tensor, and what the kernel printed.
std::string account_of(const Attempt& failed);

/// Such as "give key dense_from=1". Empty if no keyword would keep such cases away.
std::string keyword_for(const KernelCause& cause, Language language);

}  // namespace tensorlaws::detail
