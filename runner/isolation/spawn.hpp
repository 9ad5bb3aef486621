#pragma once

#include <sys/types.h>

#include <map>
#include <string>
#include <vector>

#include "runner/support/descriptor.hpp"

// The one way in which a process is started.
namespace tensorlaws::detail {

struct Command {
  /// Looked up in PATH, unless it holds a slash.
  std::string program;
  /// The first is the name that the program sees as its own.
  std::vector<std::string> arguments;
  /// NAME=value, in place of any inherited.
  std::vector<std::string> environment = {};
};

struct Ends {
  Descriptor reading, writing;
};

Ends make_pipe();
Ends make_socket();

/// The new process has our descriptor `given[n]` as its own number `n`. Throws a `UsageError` if
/// the program cannot be run.
pid_t spawn(const Command& command, const std::map<int, int>& given, bool in_its_own_group);

}  // namespace tensorlaws::detail
