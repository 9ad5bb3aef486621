#pragma once

#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <functional>
#include "runner/isolation/worker.hpp"
#include "runner/model/verdict.hpp"
#include "runner/support/settings.hpp"

namespace tensorlaws::detail {

/// A subject, and how to reach it.
struct Target {
  std::string name;
  /// The subject in this process. A Python one has none.
  std::shared_ptr<Subject> subject = {};
  /// Starts a worker for it. The reference needs none.
  std::optional<Command> command = {};
  /// In a replay it takes the profile that the case names.
  bool takes_any_profile = false;

  /// The command that replays a file is the file's name between these.
  std::string replay_before = {};
  std::string replay_after = {};
};

/// How long a step may take before it counts as hung.
enum class Patience {
  /// A few times as long as any step has taken: for shrinking a hang.
  brief,
  /// The deadline, or `brief` for a step like one that has hung.
  usual,
  /// More than the deadline. Only a step that outlasts this is reported.
  full,
};

/// Thrown in place of the verdict on a trial that was stopped.
struct Stopped : UsageError {
  Stopped() : UsageError("the run was stopped") {}
};

/// Runs trials on a target, and judges them.
class Harness {
 public:
  Harness(Target target, Settings settings);

  const Target& target() const { return target_; }
  const Settings& settings() const { return settings_; }
  const Declaration& declaration() const { return declaration_; }
  /// What the laws may draw: the subject's own scope, as the settings narrow it.
  const Scope& scope() const { return scope_; }

  /// `stop` is asked every few milliseconds while the subject runs.
  void stop_when(std::function<Stop()> stop) { stop_ = std::move(stop); }
  Stop stop() const { return stop_(); }

  /// Runs the trials in order, in one process. The verdicts end early at a trial that kills the
  /// subject, or before one that is stopped.
  std::vector<Verdict> run(std::span<const Trial> trials, const Profile& profile,
                           Patience patience = Patience::usual);

  /// The verdict on the last trial, or on an earlier one that kills the subject. Only `Stop::now`
  /// ends these early, and then `Stopped` is thrown.
  std::pair<std::size_t, Verdict> run_through(std::span<const Trial> trials, const Profile& profile,
                                              Patience patience);
  Verdict run(const Trial& trial, const Profile& profile, Patience patience = Patience::usual);

  /// Finds the step at fault by looking after each one, if the subject can still be run.
  Diagnosis diagnose(const Trial& trial, const Profile& profile, const Failure& failure,
                     Patience patience = Patience::usual);

  /// The next trial runs in a new process.
  void restart();
  /// Goes up each time that the subject's process ends.
  std::size_t restarts() const { return restarts_; }

  /// The longest that a step has taken.
  Seconds slowest_step() const { return slowest_step_; }

  /// What the subject last noted and printed.
  std::string last_words();

 private:
  struct Terms {
    Patience patience;
    std::function<Stop()> stop;
    bool capped = true;
  };

  std::vector<Verdict> run_on_terms(std::span<const Trial> trials, const Profile& profile,
                                    const Terms& terms);
  /// For a compiler: the first tensor that fails when it is the one output.
  std::optional<Diagnosis> earliest_failure(const Trial& trial, const Profile& profile,
                                            const Failure& failure, Patience patience);
  Seconds deadline(const Trial& trial, std::size_t step, Patience patience) const;
  Worker& worker();

  Target target_;
  Settings settings_;
  Declaration declaration_;
  Scope scope_;
  std::function<Stop()> stop_ = [] { return Stop::no; };
  std::unique_ptr<Worker> worker_;
  bool has_run_ = false;
  std::size_t restarts_ = 0;
  Progress progress_;
  std::string dying_words_;
  Seconds slowest_step_{};
  /// The operation and the demand of each step that has outlasted `Patience::full`.
  std::set<std::pair<std::size_t, Demand>> hung_;
};

/// Whether the failing step may only show what an earlier one did.
bool may_have_an_earlier_cause(const Trial& trial, const Failure& failure);

}  // namespace tensorlaws::detail
