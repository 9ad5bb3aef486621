#pragma once

#include <functional>
#include <map>
#include <set>
#include <span>
#include <vector>

#include "runner/isolation/harness.hpp"
#include "runner/search/known_findings.hpp"
#include "runner/search/law.hpp"
#include "runner/search/law_result.hpp"

namespace tensorlaws::detail {

/// What a search tells as it goes, on its own thread.
struct SearchEvents {
  std::function<void(const FailedCase&)> met = [](const FailedCase&) {};
  std::function<void(Int cases)> advanced = [](Int) {};
};

/// What a search knows of its subject's process. Searches that share a harness may share it.
struct SearchMemory {
  /// The cases that this process has run, and the last to fail there with each signature.
  std::size_t process = 0;
  std::vector<CaseId> history;
  std::map<Signature, CaseId> failed_here;
  /// The failures that have been seen to make a sound case fail after them.
  std::set<Signature> spoilers;
  PlainestFailures examined;
  /// How many avoided cases could have run in a process of their own, and how many did.
  Int processes_wanted = 0;
  Int processes_spared = 0;
  Seconds spent_on_huge_cases{};
};

/// The check loop: generates the cases of a law, runs them in batches, and sorts the verdicts.
class Search {
 public:
  Search(Harness& harness, const Laws& laws, const KnownFindings& known, SearchEvents events = {},
         SearchMemory* memory = nullptr)
      : harness_(harness),
        laws_(laws),
        known_(known),
        events_(std::move(events)),
        memory_(memory ? *memory : own_memory_) {}
  Search(const Search&) = delete;
  Search& operator=(const Search&) = delete;

  /// As many cases as the settings ask for. The search goes on after a failure, to find others.
  LawResult check(std::size_t law);

  /// Takes a new process unless the subject is slow to start, so that what follows does not depend
  /// on what this job has run.
  void start_afresh();

  /// The cases from `first` up to `last`, after `start_afresh`. If this throws, `result` holds all
  /// that was found.
  void run_apart(std::size_t law, Int first, Int last, LawResult& result);

  /// The same, in the process that ran the cases before.
  void run(std::size_t law, Int first, Int last, LawResult& result);

  /// Case `index` of a huge law, in the narrowest type that the subject does not decline.
  void run_huge(std::size_t law, Int index, LawResult& result);

 private:
  /// What a verdict means for the rest of its batch.
  enum class Sequel {
    go_on,
    /// The failure may have spoilt the process, so the cases after it go to a new one.
    replace_process,
    /// An earlier failure had spoilt it, so this case goes there too.
    send_again,
  };

  bool goes_on(const LawResult& result) const;
  bool can_spare_a_process();
  /// The same huge case in the first wider type that the subject takes when it is small.
  std::optional<CaseId> in_a_wider_type(CaseId id);
  /// In a process that runs nothing else.
  void run_alone(const Trial& trial, CaseId id, LawResult& result);
  /// Runs some of the first trials, and gives how many are done with.
  std::size_t run_some(std::span<const Trial> trials, std::span<const CaseId> ids,
                       LawResult& result, const std::function<void()>& meanwhile = {});
  Sequel record(const Trial& trial, CaseId id, const Verdict& verdict, LawResult& result);
  /// Tries a new failure in fresh processes. Gives false if an earlier failure is its cause.
  bool is_its_own(const Trial& trial, const Failure& failure, FailedCase& failed);

  Harness& harness_;
  const Laws& laws_;
  const KnownFindings& known_;
  SearchEvents events_;
  SearchMemory own_memory_;
  SearchMemory& memory_;
};

/// Whether the count of cases is one that suits a slow subject, and not the user's.
bool is_paced(const Harness& harness);

/// How many cases most laws get.
Int cases_of_a_law(const Harness& harness);

/// How many cases `law` gets where most laws get `cases`.
Int share_of_cases(const Harness& harness, const Law& law, Int cases);

/// Throws a `UsageError` unless each case of these laws fits in memory. Gives what the largest
/// needs, in words, if any is huge.
std::optional<std::string> require_memory(const Harness& harness, std::span<const Law> laws);

/// Case `id` of a run.
Trial trial_of(const Harness& harness, const Laws& laws, CaseId id);

}  // namespace tensorlaws::detail
