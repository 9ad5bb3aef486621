#include "runner/search/counterexample.hpp"

#include <algorithm>

#include "runner/explain/report.hpp"

namespace tensorlaws::detail {

Counterexample counterexample_of(std::vector<Trial> trials, const Failure& failure,
                                 Diagnosis diagnosis, std::string origin) {
  Sighting sighting{
      std::move(diagnosis), {}, failure.step,      summary_of(trials.back().program, failure),
      failure.last_words,   {}, trials.size() == 1};
  return {.sighting = std::move(sighting),
          .trials = std::move(trials),
          .failure = failure,
          .origin = std::move(origin)};
}

Int repeats_for(const Counterexample& found) {
  if (found.runs_per_failure == 0)
    return found.failure || found.sighting.fails_alone ? 1 : repeats_while_in_doubt;
  const Int affordable = std::max<Int>(100'000'000 / (cells_touched(found.trials.back()) + 1), 100);
  return std::min({100 * found.runs_per_failure, affordable, most_repeats});
}

}  // namespace tensorlaws::detail
