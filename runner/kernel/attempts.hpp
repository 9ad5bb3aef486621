#pragma once

#include <span>
#include <vector>

#include "runner/isolation/harness.hpp"
#include "runner/kernel/journal.hpp"

namespace tensorlaws::detail {

/// The runner's side of a kernel check: it has the body run cases, and keeps their history.
class Attempts {
 public:
  explicit Attempts(Harness& harness) : harness_(harness) {}

  Harness& harness() const { return harness_; }

  /// They end early at a failure. A mistake in the test throws a `UsageError`.
  std::vector<Attempt> run(std::span<const KernelRequest> requests, Terms terms = {});

  /// A case that is settled. One that is only a guess may not suit the body, and is then skipped.
  Attempt run(const KernelDraw& draw, Terms terms = {});
  Attempt guess(const KernelDraw& draw, Terms terms = {});

  /// What the process of the last case had run before it.
  std::span<const KernelDraw> earlier() const {
    return std::span(history_).first(history_.size() - 1);
  }

 private:
  std::vector<Attempt> outcomes_of(std::span<const KernelRequest> requests, Terms terms);
  Attempt outcome_of(const KernelDraw& draw, Int max_cells, Terms terms);

  Harness& harness_;
  std::vector<KernelDraw> history_;
  std::size_t process_ = 0;
};

}  // namespace tensorlaws::detail
