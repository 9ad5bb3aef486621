#include "runner/shrink/counterexample.hpp"

#include <algorithm>

#include "runner/explain/report.hpp"

namespace tensorlaws::detail {

Counterexample counterexample_of(std::vector<Trial> trials, const Failure& failure,
                                 Diagnosis diagnosis, std::string origin) {
  FailedCase failed{
      std::move(diagnosis), {}, failure.step,      summary_of(trials.back().program, failure),
      failure.last_words,   {}, trials.size() == 1};
  Counterexample found{std::move(failed), std::move(trials), failure};
  found.origin = std::move(origin);
  return found;
}

Int repeats_for(const Counterexample& found) {
  if (found.runs_per_failure == 0)
    return found.failure || found.fails_alone ? 1 : repeats_while_in_doubt;
  const Int affordable = std::max<Int>(100'000'000 / (cells_touched(found.trials.back()) + 1), 100);
  return std::min({100 * found.runs_per_failure, affordable, most_repeats});
}

}  // namespace tensorlaws::detail
