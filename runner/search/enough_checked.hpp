#pragma once

#include <span>
#include <string>
#include <vector>

#include "runner/search/law.hpp"
#include "runner/search/law_result.hpp"

// Whether a run has checked enough to be green.
namespace tensorlaws::detail {

/// A run that is not counted must judge each operation in so many cases.
inline constexpr Int enough_cases = 20;

/// The operations that `laws` are about, that the subject accepts, and that `total` has judged too
/// seldom.
OpSet short_operations(const Harness& harness, std::span<const Law> laws, const LawResult& total);

/// Names `lacking` with their counts, and the operations that took the most time.
std::string account_of_shortage(const OpSet& lacking, const LawResult& total);

/// The library's own operations, and then the types and options, of which no valid request was
/// judged.
std::vector<std::string> never_checked(const LawResult& total, const Scope& scope);

/// Why a `--huge` run with these results has not done what it was asked to, if so.
std::optional<std::string> huge_shortage(const Harness& harness, std::span<const Law> laws,
                                         std::span<const LawResult> results);

/// The thresholds past which no case was judged.
std::vector<std::string_view> never_crossed(const LawResult& total);
/// Whether one was judged past 2^31 cells or 2^32 bytes.
bool has_crossed_2_31(const LawResult& total);

/// An operation in one element type, and the cases that judged it.
struct RarePair {
  std::string_view operation;
  std::string_view type;
  Int judged = 0;
};

/// Those with fewer than `enough_cases`, rarest first. An operation or a type that was never
/// checked at all is in none.
std::vector<RarePair> rare_pairs(const LawResult& total, const Scope& scope);

/// The types and options with which the subject declined every case that it was sent.
Traits always_declined(const LawResult& total);

}  // namespace tensorlaws::detail
