#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "runner/isolation/process.hpp"
#include "runner/isolation/wire.hpp"

namespace tensorlaws::detail {

/// Whether a run is to end early. `soon` waits for the step in hand, which may turn out to hang.
enum class Stop { no, soon, now };

/// A subject in another process, where it can do anything and harm only itself.
class Child {
 public:
  /// Returns once the subject is ready. Throws a `UsageError` if it would not start.
  Child(const Command& command, Int memory_mib);

  const Declaration& declaration() const { return declaration_; }

  /// For a child that is pytest: leaves the item in hand for another, and declares itself again.
  void enter(const std::string& item);

  /// Unless it is in the middle of a batch, asks it to end by itself, and waits for that.
  /// Gives the failures of its teardown.
  std::string dismiss(Seconds allowed);

  /// Starts a batch, and returns at once. With `capped`, allocations past the memory limit fail
  /// during an oversized step, so that a library which allocates before it checks is quick to
  /// refuse.
  void send(std::span<const Trial> trials, const Profile& profile, bool capped);

  /// Starts a batch of a kernel check, with a line for each case.
  void send(std::string_view lines);

  struct Death {
    enum class Cause { crash, hang, memory };
    Cause cause = Cause::crash;
    std::size_t step = 0;
    std::string how = {};
  };

  struct Reply {
    /// Fewer than were asked for after a death or a stop, and perhaps if it is full. The child is
    /// then of no more use.
    std::vector<Trace> traces;
    /// In their place, for a batch of lines. It has what was written of a case that died.
    std::string lines;
    std::optional<Death> death;
    /// The longest that a step took to end.
    Seconds slowest_step{};
    /// By trial and step, as sampled every few milliseconds.
    std::map<std::pair<std::size_t, std::size_t>, Seconds> time_by_step;
    /// Its cases together have left behind more memory than one may use.
    bool is_full = false;
  };

  /// How long a step of a trial may take.
  using Deadline = std::function<Seconds(std::size_t trial)>;

  /// Waits for the batch. A huge case may use `huge_bytes`, in place of the memory limit.
  Reply receive(const Deadline& deadline, const std::function<Stop()>& stop,
                std::optional<Int> huge_bytes = {});

  /// The end of what the subject has printed.
  std::string last_words() { return process_.take_output(); }

 private:
  void await_declaration();
  void start_batch(std::size_t cases);

  Descriptor file_;
  std::shared_ptr<wire::Header> header_;
  Process process_;
  Declaration declaration_;
  wire::Words words_;
  std::size_t sent_ = 0;
  bool has_sent_lines_ = false;
  bool is_busy_ = false;
  Int memory_bytes_;
  Int resident_at_start_ = 0;
  Int resident_before_case_ = 0;
};

}  // namespace tensorlaws::detail
