#pragma once

#include <string>

#include "runner/shrink.hpp"

// What a person reads. All of it is safe to print.
namespace tensorlaws::detail {

/// "permute: wrong cells", and for an invalid request the code that it should get.
std::string to_string(const Signature& signature);

/// One sentence on what went wrong.
std::string summary_of(const Program& program, const Failure& failure);

/// The program as calls, what went wrong, and what the subject printed.
std::string explanation(const Trial& trial, const Failure& failure, const Target& target,
                        const std::string& last_words);

/// As `explanation`, with the earlier cases that the failure needs, and advice on the profile.
std::string account_of(const Counterexample& found, const Target& target, const Profile& profile);

}  // namespace tensorlaws::detail
