#include "cli/rounds.hpp"

namespace tensorlaws::detail {

Int end_of_round(Int first, bool timed, bool restarts) {
  // A slow subject may have time for little more than that.
  for (const Int end : {1, 2, 5, 10}) {
    if (timed && first < end) return end;
  }
  // A new process for each turn costs as much as a hundred cases.
  for (const Int end : restarts ? Ints{50, 200, 500, 1'000, 2'000}
                                : Ints{20, 50, 100, 200, 400, 800, 1'300, 2'000}) {
    if (first < end) return end;
  }
  return first + (timed ? 2'000 : 8'000);
}

std::vector<Turn> turns_of(const Laws& laws, const std::vector<std::size_t>& chosen,
                           bool restarts) {
  std::vector<Turn> turns;
  for (const std::size_t law : chosen) {
    if (!restarts || turns.empty() || laws[turns.back().front()].family() != laws[law].family())
      turns.emplace_back();
    turns.back().push_back(law);
  }
  // With few families, the other jobs would have nothing to do.
  constexpr std::size_t fewest_shared_turns = 16;
  return restarts && turns.size() < fewest_shared_turns ? turns_of(laws, chosen, false) : turns;
}

}  // namespace tensorlaws::detail
