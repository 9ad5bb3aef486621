#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "runner/model/oracle.hpp"
#include "runner/model/traits.hpp"

namespace tensorlaws::detail {

enum class FailureKind {
  crash,
  hang,
  wrong_refusal,
  wrong_acceptance,
  shape,
  cells,
  /// The subject agrees with the reference, and both break what the program claims.
  claim,
};

inline constexpr std::array<std::string_view, 7> kind_names{
    "crash", "hang", "wrong refusal", "wrong acceptance", "shape", "cells", "claim"};

/// What tells one fault from another. Shrinking keeps it, or its kind where state is in play.
struct Signature {
  /// By `Op::index()`.
  std::size_t op = 0;
  FailureKind kind = FailureKind::crash;
  /// The code with which the reference refuses that step, or 0 if it is valid.
  int refusal_code = 0;

  friend auto operator<=>(const Signature&, const Signature&) = default;
};

struct Failure {
  Signature signature;
  /// Where it showed.
  std::size_t step = 0;
  Observation expected = {};
  Observation seen = {};
  /// The step that the signature blames.
  std::size_t culprit = 0;
};

/// What failed, and on what kind of request.
struct Diagnosis {
  Signature signature;
  Traits traits = {};
  Demand demand = Demand::everyday;
  /// What the subject said, if it refused.
  std::string message = {};
};

Diagnosis diagnosis_of(const Trial& trial, const Profile& profile, const Failure& failure);

/// A case passed if it was neither skipped nor failed.
struct Verdict {
  std::optional<std::string> skipped = {};
  std::optional<Failure> failure = {};
};

/// How one step's observation is wrong, if it is. With `codes`, a refusal's code counts.
std::optional<FailureKind> difference(const Observation& expected, const Observation& seen,
                                      const Forecast& forecast, bool codes);

/// Compares `seen` with each trace that `oracle` allows, and then with the program's own claims.
Verdict judge(const Trial& trial, const Profile& profile, const Oracle& oracle, Trace seen);

/// The first claim or expectation of `trial` that `seen` breaks.
std::optional<Failure> broken_claim(const Trial& trial, const Profile& profile, const Trace& seen);

/// A failure of `kind` that showed at `step`.
Failure failure_at(const Trial& trial, std::size_t step, FailureKind kind);

}  // namespace tensorlaws::detail
