#pragma once

#include <vector>

#include "runner/findings/trigger.hpp"
#include "runner/search/known_findings.hpp"
#include "runner/search/law.hpp"
#include "runner/shrink/counterexample.hpp"

namespace tensorlaws::detail {

/// A case that was sent in order to learn about a defect.
struct Probe {
  Trial trial;
  Source source;
  /// None if it passed.
  std::optional<Diagnosis> failure = {};
};

struct Survey {
  std::vector<Probe> probes;
  /// Several operations go wrong on the operand of the failing step, so the fault is in that
  /// tensor, or in a routine that they share.
  bool blames_the_operand = false;

  /// Whether `other` is a failure of the defect that `own` shows, as far as can be told.
  bool is_alike(const Diagnosis& own, const Diagnosis& other) const;
};

/// Sends cases that `laws` draw for the operation at fault, and random changes to those that fail
/// as `found` does. It leaves out whatever `known` answers for, and ends within `time`.
Survey survey_of(Harness& harness, const Laws& laws, const KnownFindings& known,
                 const Counterexample& found, Seconds time);

}  // namespace tensorlaws::detail
