#pragma once

#include <span>
#include <string>

#include "runner/search/law.hpp"
#include "runner/search/law_result.hpp"

// The results of a run, in words. `results` has one for each of `laws`.
namespace tensorlaws::detail {

/// A row for each law, with its coverage.
std::string table_by_law(const Laws& laws, std::span<const LawResult> results);

/// A row for each family. It fits 100 columns, as does `what_was_left_out`.
std::string table_by_family(const Laws& laws, std::span<const LawResult> results);

/// The laws that fell short, the cases that were skipped or known, and the operations never
/// checked.
std::string what_was_left_out(const Laws& laws, std::span<const LawResult> results,
                              const Scope& scope);

/// "Never checked: ...", or nothing.
std::string never_checked_lines(const LawResult& total, const Scope& scope);
/// The part of those that names the thresholds.
std::string never_crossed_lines(const LawResult& total, const Scope& scope);

/// "Rare pairs: ...", or nothing.
std::string rare_pair_lines(const LawResult& total, const Scope& scope);

/// "Cases: ..." and "Laws: ...", which scripts read.
std::string closing_lines(std::span<const LawResult> results);

}  // namespace tensorlaws::detail
