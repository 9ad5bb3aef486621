#pragma once

#include <cstddef>
#include <vector>

#include "runner/model/cell_sources.hpp"
#include "runner/model/forecaster.hpp"

namespace tensorlaws::detail {

/// The traces that the reference allows for a trial.
///
/// The reference is asked about each step once, and says where each cell of the result comes from:
/// any input, or the step's constant. A result that aliases keeps those cells, and one that does
/// not gets copies. Aliasing needs no other rule.
///
/// Of a huge trial it gives only the `samples`, and follows the maps back from each.
class Oracle {
 public:
  /// Keeps `trial` and `profile` by reference.
  Oracle(const Trial& trial, const Profile& profile);

  /// The number of ways to settle the undecided steps.
  std::size_t choices() const { return std::size_t{1} << undecided_; }

  /// Choice 0 is that they all alias, and choice 1 that none does.
  Trace trace(std::size_t choice) const;

 private:
  /// What a step does, in the numbers of its inputs' cells.
  struct Effect {
    /// For each cell of the result, or for the one cell that the step names.
    Numbers sources = {};
    /// The result has its first input's padding, and not +0.0.
    bool keeps_padding = false;
  };

  /// Whether step `k` aliases. `copies` has a bit for each undecided step from there on.
  bool shares(std::size_t k, std::size_t& copies) const;
  Trace sampled_trace(std::size_t copies) const;

  const Trial& trial_;
  const Profile& profile_;
  std::vector<Effect> effects_;
  std::size_t undecided_ = 0;
};

}  // namespace tensorlaws::detail
