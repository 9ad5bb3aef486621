#pragma once

#include <string>

#include "runner/model/verdict.hpp"

// What a subject's message tells of the cause of a failure.
namespace tensorlaws::detail {

/// The type and first words of `message`, without what differs from one request to the next:
/// numbers, paths, punctuation, and any word that has come before.
std::string words_of(const std::string& message);

/// Whether a failure's words are those that a finding recorded, perhaps of another build.
bool are_as_recorded(const std::string& words, const std::string& recorded);

/// Whether the two were raised on one line of the subject's source.
bool is_same_place(const Diagnosis& a, const Diagnosis& b);

/// Whether the message says enough to tell its cause, whichever operation meets it.
bool names_its_cause(const Diagnosis& diagnosis);

/// Whether two failures went wrong in one way, as far as their signatures and messages tell. Those
/// of two operations need a message that tells, unless `in_any_operation`.
bool is_same_symptom(const Diagnosis& a, const Diagnosis& b, bool in_any_operation = false);

}  // namespace tensorlaws::detail
