#pragma once

#include <cstddef>
#include <string>

namespace tensorlaws::detail {

/// Thrown for a line that is longer than it may be. It holds the start of the line.
struct LineTooLong {
  std::string start;
};

/// Thrown once the other side has ended. It holds the status that `waitpid` gave.
struct Ended {
  int status = 0;
};

/// The way to a worker: a line goes out, and a line comes back.
class Channel {
 public:
  virtual ~Channel() = default;

  /// Gives the next line that starts with a brace, which may have `longest` bytes.
  virtual std::string ask(const std::string& request, std::size_t longest) = 0;
};

}  // namespace tensorlaws::detail
