#pragma once

#include <sys/types.h>

#include <chrono>
#include <map>

#include <tensorlaws/core/limits.hpp>

#include "runner/support/descriptor.hpp"

namespace tensorlaws::detail {

/// A process that leads its group, and all that it has started. They are killed when this object
/// goes, or when our process ends, however it ends.
class ProcessFamily {
 public:
  explicit ProcessFamily(pid_t head);
  ProcessFamily(const ProcessFamily&) = delete;
  ProcessFamily& operator=(const ProcessFamily&) = delete;
  ~ProcessFamily();

  /// Looks for new members, unless it has just done so.
  void keep_up();
  void survey();

  /// The memory that they really hold. Address space that they have not touched is none.
  Int resident_bytes(bool with_files = true) const;

 private:
  /// A pipe that makes the kernel kill a process group when either end closes. That needs no
  /// handler of ours, so it holds after SIGKILL too.
  struct Tripwire {
    explicit Tripwire(pid_t group);
    Descriptor reading, writing;
  };

  void survey_children_of(pid_t parent);

  pid_t head_;
  /// By group. `timeout`, for one, moves its command to a group of its own.
  std::map<pid_t, Tripwire> tripwires_;
  Int descendants_bytes_ = 0;
  std::chrono::steady_clock::time_point surveyed_ = std::chrono::steady_clock::now();
};

}  // namespace tensorlaws::detail
