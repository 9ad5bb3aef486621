#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

#include "runner/isolation/process_family.hpp"
#include "runner/isolation/spawn.hpp"
#include "runner/support/settings.hpp"

namespace tensorlaws::detail {

/// A child in a process group of its own. It dies with this object, and so does its family.
/// What it prints is kept, and never reaches the terminal.
class Process {
 public:
  /// The child gets a control socket, and `shared_file`, under the numbers in wire.hpp.
  Process(const Command& command, int shared_file);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  /// Waits up to a few milliseconds for what the child sends, and gives it.
  std::string listen();

  /// Does nothing if the child has died: `ending` reports that.
  void tell(std::int64_t word);

  /// How the child ended, if it has.
  std::optional<std::string> ending();

  ProcessFamily& family() { return *family_; }

  /// The end of what the child has printed since the last call.
  std::string take_output();

 private:
  void drain_output();

  pid_t pid_ = 0;
  Descriptor control_;
  Descriptor output_pipe_;
  std::optional<ProcessFamily> family_;
  std::string output_;
};

/// A path that starts this program again.
std::string own_program();

/// The command line of this process.
std::vector<std::string> own_arguments();

}  // namespace tensorlaws::detail
