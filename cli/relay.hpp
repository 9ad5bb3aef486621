#pragma once

#include <string>
#include <string_view>

namespace tensorlaws::detail {

/// The brief of a process of ours that stands between the tool and a user's worker.
inline constexpr std::string_view relay_brief = "relay";

/// Starts `command`, and serves it as a subject. When it ends, this process ends in the same way,
/// so that the tool sees its crash as it would see any other.
[[noreturn]] void relay(const std::string& command, const std::string& trace);

}  // namespace tensorlaws::detail
