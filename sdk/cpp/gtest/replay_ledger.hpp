#pragma once

#include <optional>
#include <string>

#include "runner/cases/case_file.hpp"

namespace tensorlaws::detail {

/// Notes that the suite or test `by` judged a replayed case, or why it skipped it. One test may
/// skip what another judges, so only the program's last test fails for a replay that showed
/// nothing.
void note_replay(const std::string& by, const Case& one, const std::optional<std::string>& skipped);

/// Why the replay is not green, though no case failed.
std::optional<std::string> shortfall_of_replay();

}  // namespace tensorlaws::detail
