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
  /// A result has another element type than its input.
  type,
};

inline constexpr std::array<std::string_view, 8> kind_names{
    "crash", "hang", "wrong refusal", "wrong acceptance", "shape", "cells", "claim", "type"};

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
  /// It showed in what the first of two calls gave.
  bool is_of_first_call = false;
  /// What the subject printed, if it died.
  std::string last_words = {};
};

/// What failed, and on what kind of request.
struct Diagnosis {
  Signature signature;
  Traits traits = {};
  RequestKind request_kind = RequestKind::everyday;
  /// What the subject said, if it refused.
  std::string message = {};
  /// The step at fault.
  std::size_t step = 0;
  /// See `all_traits_of`.
  Traits all_traits = {};
  /// The subject's process died or hung.
  bool is_fatal = false;
  /// It was seen to need no earlier request. False also if that was not tried.
  bool fails_by_itself = false;
};

/// Whether it is of a first call, whose shapes are not those that `trial` lists.
bool is_on_other_shapes(const Trial& trial, const Failure& failure);

Diagnosis diagnosis_of(const Trial& trial, const Profile& profile, const Failure& failure);

/// A case passed if it was neither skipped nor failed.
struct Verdict {
  std::optional<std::string> skipped = {};
  std::optional<Failure> failure = {};
  /// It was skipped from a step on that the subject refused, as its profile allows.
  bool ends_in_a_right_refusal = false;
  /// It was skipped for being too slow or too large here.
  bool is_unchecked = false;
};

/// How one step's observation is wrong, if it is. With `codes`, a refusal's code counts.
std::optional<FailureKind> difference(const Observation& expected, const Observation& seen,
                                      const Forecast& forecast, bool codes);

/// Compares `seen` with each trace that `oracle` allows, and then with the program's own claims.
/// For a function that was called twice, `seen` goes on with a look at each output of the first
/// call.
Verdict judge(const Trial& trial, const Profile& profile, const Oracle& oracle, Trace seen);

/// Whether `failure` is one to make a tensor, or a crash. A process that an earlier failure has
/// spoilt fails in those ways, whatever it is sent.
bool may_be_aftermath(const Trial& trial, const Failure& failure);

/// The first claim or expectation of `trial` that `seen` breaks.
std::optional<Failure> broken_claim(const Trial& trial, const Profile& profile, const Trace& seen);

/// A failure of `kind` that showed at `step`.
Failure failure_at(const Trial& trial, std::size_t step, FailureKind kind);

}  // namespace tensorlaws::detail
