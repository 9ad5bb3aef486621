#pragma once

#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "runner/isolation/child.hpp"
#include "runner/model/verdict.hpp"
#include "runner/support/settings.hpp"

namespace tensorlaws::detail {

/// A subject, and how to reach it.
struct Target {
  std::string name;
  /// The subject in this process. A Python one has none.
  std::shared_ptr<Subject> subject = {};
  /// Starts a child for it. The reference needs none.
  std::optional<Command> command = {};
  /// In a replay it takes the profile that the case names, and any options and device.
  bool takes_any_profile = false;

  /// The command that replays a file is the file's name between these.
  std::string replay_before = {};
  std::string replay_after = {};
  /// As the user named it, or empty.
  std::string device = {};
  /// Under pytest, the item whose fixtures the subject runs in.
  std::string item = {};
  /// In the place of `replay_before`, it makes the command that shrinks the file.
  std::string shrink_before = {};
  /// In place of `subject`, the body of a kernel check in this process: it answers a batch.
  std::function<std::string(std::string_view)> body = {};
};

/// What one run of a huge trial may take.
struct Allowance {
  Seconds for_a_step;
  Int bytes = 0;
};

/// How trials are run.
struct Terms {
  /// For a hang that is already established: a step gets a few times as long as any has taken.
  /// Otherwise it gets well past the deadline, and one that ends by then was only slow.
  bool is_brief = false;
  /// During a request past the cell budget, allocations past the memory limit fail.
  bool capped = true;
  /// With it, a huge trial is run just once, and its verdict is taken at face value.
  std::optional<Allowance> allowance = {};
};

/// The terms on which a failure of that kind is looked into.
Terms terms_for(FailureKind kind);

/// By `Op::index()`.
using TimeByOperation = std::array<Seconds, op_count>;

/// Thrown in place of the verdict on a trial that was stopped.
struct Stopped : UsageError {
  Stopped() : UsageError("the run was stopped") {}
};

/// Runs trials on a target, and judges them.
class Harness {
 public:
  Harness(Target target, Settings settings);
  Harness(const Harness&) = delete;
  Harness& operator=(const Harness&) = delete;
  ~Harness() { dismiss(); }

  const Target& target() const { return target_; }
  const Settings& settings() const { return settings_; }
  const Declaration& declaration() const { return declaration_; }
  /// What the laws may draw: the subject's own scope, as the settings narrow it.
  const Scope& scope() const { return scope_; }
  /// All that a replay may send.
  Scope replay_scope() const;

  /// `stop` is asked every few milliseconds while the subject runs.
  void stop_when(std::function<Stop()> stop) { stop_ = std::move(stop); }
  Stop stop() const { return stop_ ? stop_() : Stop::no; }

  /// Runs the trials in order, in one process. The verdicts end early at a trial that kills the
  /// subject, or before one that is stopped. `meanwhile` is brief work to do while a child runs.
  std::vector<Verdict> run(std::span<const Trial> trials, const Profile& profile, Terms terms = {},
                           const std::function<void()>& meanwhile = {});

  /// The verdict on the last trial, or on an earlier one that kills the subject. Only `Stop::now`
  /// ends these early, and then `Stopped` is thrown.
  std::pair<std::size_t, Verdict> run_through(std::span<const Trial> trials, const Profile& profile,
                                              Terms terms = {});
  Verdict run(const Trial& trial, const Profile& profile, Terms terms = {});

  /// Runs a batch of a kernel check, with a line for each case. After a death, see `last_words`.
  Child::Reply run_lines(std::string_view lines, Terms terms = {});

  /// The next trial runs in a new process.
  void restart();
  /// A number for the process that will run the next trial. No other harness ever has it.
  std::size_t process() const { return process_; }
  /// Whether a trial has failed in that process, and so may have spoilt it.
  bool has_failed() const { return has_failed_; }

  /// Under pytest: moves the subject to the item of `target`. Gives false if it declares something
  /// else there, and so needs a harness of its own.
  bool enter(Target target);
  /// Has the subject tear down the fixtures of that item.
  void leave();

  /// Ends the subject's process. Gives any failure of a GoogleTest teardown in it, or in one
  /// before.
  std::string finish();

  /// The longest that a step has taken.
  Seconds slowest_step() const { return slowest_step_; }
  /// The same, in the last huge trial alone.
  Seconds slowest_huge_step() const { return slowest_huge_step_; }
  /// Where the subject's time has gone since the last call.
  TimeByOperation take_times() { return std::exchange(times_, {}); }

  /// What the subject last printed.
  std::string last_words();

 private:
  std::vector<Verdict> run_batch(std::span<const Trial> trials, const Profile& profile, Terms terms,
                                 const std::function<Stop()>& stop,
                                 const std::function<void()>& meanwhile = {});
  /// For trials of which some are huge.
  std::vector<Verdict> run_one_by_one(std::span<const Trial> trials, const Profile& profile,
                                      Terms terms, const std::function<Stop()>& stop);
  /// An optimiser answers only for a failure that goes away without it.
  void acquit_optimiser(const Trial& trial, const Profile& profile, Terms terms, Verdict& verdict);
  /// `crash` was met while we made allocations fail. If it needs that, it is no verdict.
  Verdict without_our_cap(const Trial& trial, const Profile& profile, Terms terms, Verdict crash);
  Seconds deadline(Int cells, bool compiles, bool is_brief) const;
  Child& child();
  /// Lets the subject's process end by itself, so that it cleans up.
  void dismiss();

  Target target_;
  Settings settings_;
  Declaration declaration_;
  Scope scope_;
  std::function<Stop()> stop_;
  std::unique_ptr<Child> child_;
  std::size_t process_;
  bool has_run_ = false;
  bool has_failed_ = false;
  Progress progress_;
  std::string dying_words_;
  std::string teardown_failures_;
  Seconds slowest_step_{};
  Seconds slowest_huge_step_{};
  TimeByOperation times_{};
};

}  // namespace tensorlaws::detail
