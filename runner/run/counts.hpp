#pragma once

#include <string>
#include <string_view>

#include "runner/search/law_result.hpp"

// What a law covered and skipped, in words.
namespace tensorlaws::detail {

/// How many cases of one law ran, failed, met a known finding and were skipped.
std::string counts_of(const LawResult& result);

/// The share of the cases that ran which were in a class, such as "12%", or "-" for none.
std::string share_of(const LawResult& result, std::string_view name);

/// The same for each code with which a request was refused: "13:40% 14:25%".
std::string refusal_shares(const LawResult& result);

/// A line for each reason that cases were skipped, and for each known finding that they met.
std::string skips_and_known(const LawResult& result);

}  // namespace tensorlaws::detail
