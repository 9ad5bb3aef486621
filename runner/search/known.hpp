#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "runner/isolation/harness.hpp"

namespace tensorlaws::detail {

/// Real defects that their owner has not fixed. A failure with one's signature does not fail a run.
class Known {
 public:
  Known() = default;

  /// Replays each case file that the settings name. Only one that still fails excuses anything.
  explicit Known(Harness& harness);

  /// The title of the finding that excuses `signature`, or null.
  const std::string* excuse(const Signature& signature) const;

  /// Whether a known failure is undefined behaviour, which may have corrupted its process.
  bool is_undefined(const Signature& signature) const {
    return undefined_.contains({signature.op, signature.refusal_code});
  }

  /// The title of a finding that makes this step a write with undefined behaviour, or null. Such a
  /// step may pass, and corrupt what comes after it.
  const std::string* undefined_write(const Step& step, const Forecast& forecast) const;

  /// A sentence for each file that excuses nothing.
  const std::vector<std::string>& stale() const { return stale_; }

 private:
  std::map<Signature, std::string> titles_;
  /// The findings that list several kinds, by operation and verdict.
  std::map<std::pair<std::size_t, int>, std::string> undefined_;
  std::vector<std::string> stale_;
};

}  // namespace tensorlaws::detail
