#pragma once

#include <optional>
#include <string>

#include "runner/model/verdict.hpp"

// What a person reads. All of it is safe to print.
namespace tensorlaws::detail {

/// "permute: wrong cells", and for an invalid request the code that it should get.
std::string to_string(const Signature& signature);

/// One sentence on what went wrong.
std::string summary_of(const Program& program, const Failure& failure);

/// The steps around `marked`, as calls. Those after it matter too, where one has corrupted memory.
std::string listing(const Program& program, std::optional<std::size_t> marked, Language language);

/// The program as calls, what went wrong, and what the subject printed.
std::string explanation(const Trial& trial, const Failure& failure, Language language,
                        const std::string& last_words);

/// What the subject printed, abridged, under a heading.
std::string from_the_subject(const std::string& last_words);

}  // namespace tensorlaws::detail
