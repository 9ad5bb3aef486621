#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "runner/isolation/process.hpp"
#include "runner/isolation/wire.hpp"

namespace tensorlaws::detail {

/// A subject in another process, where it can do anything and harm only itself.
class Worker {
 public:
  /// Returns once the subject is ready. Throws a `UsageError` if it would not start.
  Worker(const Command& command, Int memory_mib);

  const Declaration& declaration() const { return declaration_; }

  /// Starts a batch, and returns at once.
  void send(std::span<const Trial> trials, const Profile& profile);

  struct Death {
    bool hung = false;
    std::size_t step = 0;
    std::string how;
  };

  struct Reply {
    /// Fewer than were asked for if the next trial killed the worker, which is then of no more use.
    std::vector<Trace> traces;
    std::optional<Death> death;
  };

  /// Waits for the batch. `deadline` is how long a trial may take, given the step it has reached.
  Reply receive(const std::function<Seconds(std::size_t trial, std::size_t step)>& deadline);

  /// The subject's note, and the end of what it has printed.
  std::string last_words();

 private:
  Descriptor file_;
  std::shared_ptr<wire::Header> header_;
  Process process_;
  Declaration declaration_;
  wire::Words words_;
  std::size_t sent_ = 0;
};

}  // namespace tensorlaws::detail
