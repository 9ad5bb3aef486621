#pragma once

#include <string>
#include <utility>
#include <vector>

#include "runner/search/law.hpp"

namespace tensorlaws::detail {

/// The cases of a law from `first` up to `last`, a batch at a time.
class CaseQueue {
 public:
  /// A case's index, and the case or why it could not be drawn.
  using Batch = std::vector<std::pair<Int, tl::expected<Trial, std::string>>>;

  CaseQueue(const Law& law, const Scope& scope, std::uint64_t seed, Int first, Int last)
      : law_(law), scope_(scope), seed_(seed), next_(first), last_(last) {}

  /// How many have not been taken.
  Int left() const { return last_ - next_ + std::ssize(ready_); }

  /// Draws the next batch now, unless it is ready.
  void prepare();
  Batch take();

 private:
  const Law& law_;
  const Scope& scope_;
  std::uint64_t seed_;
  Int next_;
  Int last_;
  Batch ready_;
};

}  // namespace tensorlaws::detail
