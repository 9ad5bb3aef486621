#pragma once

#include <functional>
#include <vector>

#include "runner/isolation/harness.hpp"
#include "runner/search/known.hpp"
#include "runner/search/law.hpp"
#include "runner/search/law_result.hpp"

namespace tensorlaws::detail {

/// What a search tells as it goes, on its own thread.
struct SearchEvents {
  std::function<void(const Sighting&)> sighted = [](const Sighting&) {};
  std::function<void(Int cases)> advanced = [](Int) {};
};

/// The check loop: generates the cases of a law, runs them in batches, and sorts the verdicts.
class Search {
 public:
  Search(Harness& harness, const Laws& laws, const Known& known, SearchEvents events = {})
      : harness_(harness), laws_(laws), known_(known), events_(std::move(events)) {}

  /// As many cases as the settings ask for. The search goes on after a failure, to find others.
  LawResult check(std::size_t law);

  /// The cases from `first` up to `last`, in a process of their own unless the subject is slow to
  /// start. If this throws, `result` holds all that was found.
  void run_apart(std::size_t law, Int first, Int last, LawResult& result);

  /// The same, in the process that ran the cases before.
  void run(std::size_t law, Int first, Int last, LawResult& result);

 private:
  bool goes_on(const LawResult& result) const;
  void record(const Trial& trial, CaseId id, Verdict verdict, LawResult& result);

  Harness& harness_;
  const Laws& laws_;
  const Known& known_;
  SearchEvents events_;
  /// The cases that the subject's process has run, as of so many restarts.
  std::vector<CaseId> history_;
  std::size_t restarts_ = 0;
};

/// Whether the run is one on a compiler for which the user has set no count of cases.
bool is_paced(const Harness& harness);

/// How many cases `law` gets where most laws get `cases`.
Int share_of_cases(const Harness& harness, const Law& law, Int cases);

/// Case `id` of a run.
Trial trial_of(const Harness& harness, const Laws& laws, CaseId id);

}  // namespace tensorlaws::detail
