#include "runner/support/json.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "runner/support/text.hpp"

namespace tensorlaws::detail {

Json parsed(std::string_view text) { return Json::parse(text, nullptr, false); }

std::string excerpt(const Json& json) {
  if (json.is_array()) return "a list";
  if (json.is_object()) return "an object";
  return json.is_string() ? in_quotes(json.get_ref<const std::string&>()) : json.dump();
}

Int to_integer(const Json& json, Int low, Int high) {
  if (!json.is_number()) throw BadValue(fmt::format("{} is not an integer", excerpt(json)));
  const auto out_of_range = [&] {
    return BadValue(fmt::format("{} is out of the range {} to {}", excerpt(json), low, high));
  };
  // The parser has made an integer of every whole number that fits one, except -0.
  if (json.is_number_float() && !(json == 0 && std::signbit(json.get<double>()))) {
    if (std::abs(json.get<double>()) >= 0x1p63) throw out_of_range();
    throw BadValue(fmt::format("{} is not an integer: it has a fraction", excerpt(json)));
  }
  if (json.is_number_unsigned() && json.get<std::uint64_t>() >> 63 != 0) throw out_of_range();
  const auto integer = json.get<Int>();
  if (integer < low || integer > high) throw out_of_range();
  return integer;
}

const std::string& to_text(const Json& json) {
  if (!json.is_string()) throw BadValue(fmt::format("{} is not a string", excerpt(json)));
  return json.get_ref<const std::string&>();
}

bool to_flag(const Json& json) {
  if (!json.is_boolean()) throw BadValue(fmt::format("{} is not true or false", excerpt(json)));
  return json.get<bool>();
}

const Json& to_array(const Json& json, std::size_t longest) {
  if (!json.is_array()) throw BadValue(fmt::format("{} is not a list", excerpt(json)));
  if (json.size() > longest) {
    throw BadValue(fmt::format("{} entries are past the limit of {}", json.size(), longest));
  }
  return json;  // NOLINT(bugprone-return-const-ref-from-parameter): it is part of a document
}

std::size_t place_among(std::span<const std::string_view> names, const Json& json) {
  const auto name = std::ranges::find(names, to_text(json));
  if (name != names.end()) return name - names.begin();
  throw BadValue(fmt::format("{} is not one of {}", excerpt(json), fmt::join(names, ", ")));
}

Fields::Fields(const Json& json) : json_(json) {
  if (!json.is_object()) throw BadValue(fmt::format("{} is not an object", excerpt(json)));
}

void Fields::finish() const {
  for (const auto& field : json_.items()) {
    if (std::ranges::count(asked_, field.key()) == 0) {
      throw BadValue(fmt::format("unknown field {}; the fields here are {}", in_quotes(field.key()),
                                 fmt::join(asked_, ", ")));
    }
  }
  if (!missing_.empty()) throw BadValue(fmt::format("the field \"{}\" is missing", missing_));
}

}  // namespace tensorlaws::detail
