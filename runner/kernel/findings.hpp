#pragma once

#include <deque>
#include <ostream>
#include <string>
#include <vector>

#include "runner/kernel/saved_cases.hpp"
#include "runner/kernel/twist_plan.hpp"

namespace tensorlaws::detail {

/// The failures of one kernel check: those that are known, and those that are new.
class KernelFindings {
 public:
  KernelFindings(Attempts& attempts, TwistPlan& plan) : attempts_(attempts), plan_(plan) {}

  /// Replays the known findings that the settings name, and keeps those that hold.
  void load_known(const BodyCheck& check, std::ostream& out);

  /// For the case that has just failed. It is shrunk and saved, unless its cause has been met
  /// before. Gives the title of the known finding that excuses it, if one does.
  std::optional<std::string> meet(const Attempt& failed, const std::string& origin);

  /// A finding must not excuse what worked when it was saved.
  void note_pass(const Attempt& passed);

  /// Whether to go on would only repeat a failure.
  bool are_enough() const;

  /// Saves each new failure for the last time, and explains it. Empty if there is none.
  std::string reports();

  const std::deque<KernelFinding>& fresh() const { return fresh_; }

  /// If it is off, no file is written or removed.
  bool saves = true;

 private:
  struct Known {
    KernelCause cause;
    std::string title;
  };

  void take_known(const ReplayedFile& file, std::ostream& out);
  const Known* excuse_for(const Attempt& failed) const;
  const KernelFinding* earlier_like(const Attempt& failed) const;
  bool has_a_plain_cause(const KernelFinding& except) const;
  std::optional<Attempt> failure_without_twists(const Attempt& failed);
  void count_again(const Attempt& failed, const KernelCause& cause);
  void enter(KernelFinding finding, const Attempt& reduced);
  bool follows_from_another(const KernelFinding& finding, const Attempt& failed);
  bool confirm(KernelFinding& finding, const Attempt& failed);

  Attempts& attempts_;
  TwistPlan& plan_;
  std::vector<Known> known_;
  std::deque<KernelFinding> fresh_;
  /// What else fails the check, in words.
  std::string complaints_;
  Int trouble_ = 0;
};

}  // namespace tensorlaws::detail
