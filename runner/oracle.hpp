#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "runner/outline.hpp"

namespace tensorlaws::detail {

/// The traces that the reference allows for a trial.
///
/// The reference runs each step once, on numbered cells, and so says which cell of the input each
/// cell of the result is. A result that aliases keeps those cells, and one that does not gets
/// copies. Aliasing needs no other rule.
class Oracle {
 public:
  /// Keeps `trial` and `profile` by reference.
  Oracle(const Trial& trial, const Profile& profile);

  /// The number of ways to settle the undecided steps.
  std::size_t choices() const { return std::size_t{1} << undecided_; }

  /// Choice 0 is that they all alias, and choice 1 that none does.
  Trace trace(std::size_t choice) const;

 private:
  /// What a step does, in the flat indices of its input.
  struct Effect {
    /// Of a layout operation: the index that each cell comes from, and then the padding's.
    std::vector<F32> sources;
    /// Of a read or write: its cell, or the padding, or nothing.
    std::optional<F32> cell;
  };

  const Trial& trial_;
  const Profile& profile_;
  std::vector<Effect> effects_;
  std::size_t undecided_ = 0;
};

}  // namespace tensorlaws::detail
