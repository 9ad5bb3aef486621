#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "runner/isolation/harness.hpp"
#include "runner/search/coverage.hpp"
#include "runner/search/known.hpp"
#include "runner/search/law.hpp"

namespace tensorlaws::detail {

/// Enough to generate a case again.
struct CaseId {
  std::size_t law = 0;
  Int index = 0;
};

/// The first case of a law that failed in some way, before it is shrunk.
struct Sighting {
  Signature signature;
  CaseId id;
  /// Where it showed, and how.
  std::size_t step = 0;
  std::string summary;
  /// What its process had run before it.
  std::vector<CaseId> history;
};

struct LawResult {
  /// Why the law could not run at all.
  std::optional<std::string> obstacle;
  Int passed = 0;
  Int failed = 0;
  /// Cases by reason, and by the known finding's title.
  std::map<std::string, Int> skipped;
  std::map<std::string, Int> known;
  /// Of the cases that were not skipped.
  Coverage coverage;
  std::vector<Sighting> sightings;

  Int run() const;
  Int skipped_cases() const;
  Int known_cases() const;
  bool has_sighted(const Signature& signature) const;
};

/// The check loop: generates the cases of a law, runs them in batches, and sorts the verdicts.
class Search {
 public:
  Search(Harness& harness, const Laws& laws, const Known& known)
      : harness_(harness), laws_(laws), known_(known) {}

  /// As many cases as the settings ask for. The search goes on after a failure, to find others.
  LawResult check(std::size_t law);

  /// The cases from `first` up to `last`, in the process that ran those before.
  void run(std::size_t law, Int first, Int last, LawResult& result);

 private:
  /// A verdict, and for a failure its signature and the title of any finding that excuses it.
  struct Attribution {
    Verdict verdict;
    Signature signature = {};
    const std::string* known = nullptr;
  };

  Attribution attribute(const Trial& trial, Verdict verdict, const LawResult& result);
  void record(const Trial& trial, CaseId id, const Attribution& found, LawResult& result);
  void begin_afresh();

  Harness& harness_;
  const Laws& laws_;
  const Known& known_;
  std::vector<CaseId> history_;
  /// A case that ran in this process may have corrupted it.
  bool tainted_ = false;
  /// How much more failure the law puts up with.
  Int patience_ = 1;
};

}  // namespace tensorlaws::detail
