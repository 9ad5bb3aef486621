#pragma once

#include <span>

#include "runner/model/traits.hpp"

// Which traits a defect needs, as the requests on which it shows and does not show tell.
namespace tensorlaws::detail {

/// Rates of failure can be compared only within one of these.
enum class Source { drawn, nearby, run };

struct Sample {
  Traits traits;
  Source source;
  bool fails;
};

/// A size stands for some threshold, which another shape may reach in another way.
bool is_a_size(const std::string& trait);

/// Whether it tells how the operand was made.
bool is_of_the_operand(const std::string& trait);

/// What is left of `presumed` when it is generalised to hold for the failures among `samples`.
/// Unless `for_all`, it leaves out those that come far more rarely, which another defect may cause.
/// A type or an option is generalised in any case, but for the values in `plainest`.
Traits generalised(Traits presumed, std::span<const Sample> samples, bool for_all,
                   const Traits& plainest);

/// `traits`, and a few more that every failure with those has, and many passes lack.
Traits narrowed(Traits traits, std::span<const Sample> samples);

}  // namespace tensorlaws::detail
