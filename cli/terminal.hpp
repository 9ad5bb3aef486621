#pragma once

#include <string_view>

// What passes between a long run and the person who waits for it.
namespace tensorlaws::detail {

/// A line on a terminal that says how far a run has come. Elsewhere it prints nothing.
void show_progress(std::string_view text);

/// From now on, the first Ctrl-C, SIGTERM or SIGHUP only asks the run to end.
void catch_interruptions();

/// The signal that has asked the run to end, or 0.
int interruption();

}  // namespace tensorlaws::detail
