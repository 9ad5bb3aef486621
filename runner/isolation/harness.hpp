#pragma once

#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "runner/isolation/process.hpp"
#include "runner/model/verdict.hpp"
#include "runner/support/settings.hpp"

namespace tensorlaws::detail {

class Worker;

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

/// Runs trials on a target, and judges them.
class Harness {
 public:
  Harness(Target target, Settings settings);
  ~Harness();

  const Target& target() const { return target_; }
  const Settings& settings() const { return settings_; }
  const Declaration& declaration() const { return declaration_; }
  const Scope& scope() const { return scope_; }

  /// Runs the trials in order, in one process. The verdicts stop at one that kills the subject.
  std::vector<Verdict> run(std::span<const Trial> trials, const Profile& profile);
  Verdict run(const Trial& trial, const Profile& profile);

  /// The signature of `failure`, with the step at fault found by looking after each one.
  Signature diagnose(const Trial& trial, const Profile& profile, const Failure& failure);

  /// The next trial runs in a new process.
  void restart();

  /// Whether the next trial is the first of its process.
  bool is_fresh() const { return !has_run_; }

  /// Once a step has hung, its like gets a much shorter deadline, until this is called.
  void forget_hangs() { hung_.clear(); }
  void expect_hang(const Trial& trial, std::size_t step);

  /// What the subject last noted and printed.
  std::string last_words();

 private:
  Seconds deadline(const Trial& trial, std::size_t step) const;
  Worker& worker();

  Target target_;
  Settings settings_;
  Declaration declaration_;
  Scope scope_;
  std::unique_ptr<Worker> worker_;
  bool has_run_ = false;
  Progress progress_;
  std::string dying_words_;
  /// The operation, and whether the request was valid.
  std::set<std::pair<std::size_t, bool>> hung_;
};

}  // namespace tensorlaws::detail
