#include "runner/model/cause.hpp"

#include <algorithm>
#include <cctype>
#include <sstream>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace tensorlaws::detail {
namespace {

/// What follows is often a listing of the request.
constexpr std::size_t most_words = 32;
/// Fewer, such as "ValueError: bad shape", could come from anywhere.
constexpr std::size_t telling_words = 5;

/// "file.py:12", with which a message from Python starts. Inside a package it has its folders too.
std::string place_of(const std::string& message) {
  const std::string lead = message.substr(0, message.find(": "));
  const std::size_t colon = lead.rfind(':');
  const bool has_line = colon != lead.npos && colon + 1 < lead.size() &&
                        lead.find_first_not_of("0123456789", colon + 1) == lead.npos;
  return has_line ? lead : "";
}

bool is_a_value(const std::string& word) {
  return word.find_first_of("0123456789") != word.npos || word == "True" || word == "False" ||
         word == "nan" || word == "inf";
}

std::vector<std::string> word_list(const std::string& message) {
  std::istringstream text(message.substr(place_of(message).size(), 2000));
  std::vector<std::string> words;
  for (std::string token; text >> token;) {
    if (token.find('/') != token.npos) continue;
    const auto is_punctuation = [](unsigned char c) {
      return c < 0x80 && !std::isalnum(c) && c != '_';
    };
    std::ranges::replace_if(token, is_punctuation, ' ');
    std::istringstream parts(token);
    for (std::string word; words.size() < most_words && parts >> word;) {
      if (!is_a_value(word) && std::ranges::count(words, word) == 0) words.push_back(word);
    }
  }
  return words;
}

/// One line may put the name of a type or of an operation in its message.
bool differ_by_a_word(const std::vector<std::string>& a, const std::vector<std::string>& b) {
  const auto lacking = [](const auto& from, const auto& in) {
    return std::ranges::count_if(
        from, [&](const std::string& word) { return std::ranges::count(in, word) == 0; });
  };
  return std::min(a.size(), b.size()) >= telling_words && a.front() == b.front() &&
         lacking(a, b) <= 1 && lacking(b, a) <= 1;
}

/// As `Process::ending` puts it.
bool tell_of_a_death(const std::string& words) {
  return words.starts_with("it died of") || words.starts_with("it exited with");
}

}  // namespace

std::string words_of(const std::string& message) {
  return fmt::format("{}", fmt::join(word_list(message), " "));
}

bool are_as_recorded(const std::string& words, const std::string& recorded) {
  // The compiler, the allocator or a sanitizer decides how undefined behaviour ends a process.
  return words == recorded || (tell_of_a_death(words) && tell_of_a_death(recorded));
}

bool is_same_place(const Diagnosis& a, const Diagnosis& b) {
  const std::string place = place_of(a.message);
  return !place.empty() && place == place_of(b.message);
}

bool names_its_cause(const Diagnosis& diagnosis) {
  return diagnosis.signature.kind == FailureKind::wrong_refusal &&
         word_list(diagnosis.message).size() >= telling_words;
}

bool is_same_symptom(const Diagnosis& a, const Diagnosis& b, bool in_any_operation) {
  if (a.signature.kind != b.signature.kind || a.is_fatal != b.is_fatal ||
      a.signature.refusal_code != b.signature.refusal_code)
    return false;
  const bool is_same_op = in_any_operation || a.signature.op == b.signature.op;
  // Stray memory decides which signal comes.
  if (a.is_fatal) return is_same_op;
  const std::vector<std::string> first = word_list(a.message);
  const std::vector<std::string> second = word_list(b.message);
  if (is_same_place(a, b)) return first == second || differ_by_a_word(first, second);
  // A line of an adapter is only where the library was called.
  const auto is_in_a_package = [](const Diagnosis& one) {
    return place_of(one.message).find('/') != std::string::npos;
  };
  if (is_in_a_package(a) && is_in_a_package(b)) return false;
  return first == second && (is_same_op || names_its_cause(a));
}

}  // namespace tensorlaws::detail
