#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runner/isolation/harness.hpp"

namespace tensorlaws::detail {

/// Real defects that their owner has not fixed. A failure that one explains does not fail a run.
class Known {
 public:
  Known() = default;

  /// Replays each case file that the settings name. Only one that still fails excuses anything.
  explicit Known(Harness& harness);

  /// The title of a finding with that signature, and no trait or words that `diagnosis` lacks.
  /// Null if there is none.
  const std::string* excuse(const Diagnosis& diagnosis) const;

  /// The title of a finding which makes that step undefined behaviour, or null. Such a step may
  /// pass, and corrupt whatever its process does next.
  const std::string* undefined_at(const Trial& trial, std::size_t step,
                                  const Profile& profile) const;
  bool has_undefined() const;

  /// A sentence for each file that excuses nothing, and for each that lists no traits.
  const std::vector<std::string>& stale() const { return stale_; }
  const std::vector<std::string>& wide() const { return wide_; }

 private:
  struct Defect {
    std::string title;
    Signature signature;
    /// More than one means undefined behaviour.
    std::vector<FailureKind> kinds;
    Traits traits;
    /// It shows in whichever operation takes the result that it has spoilt.
    bool any_operation = false;
    std::string says;
  };

  std::vector<Defect> defects_;
  std::vector<std::string> stale_;
  std::vector<std::string> wide_;
};

}  // namespace tensorlaws::detail
