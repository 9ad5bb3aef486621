#include "runner/cases/setup_json.hpp"

#include <algorithm>
#include <string_view>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "runner/support/text.hpp"

namespace tensorlaws::detail {
namespace {

constexpr std::size_t most_options = 64;
constexpr std::size_t most_option_values = 1'024;

const Json& to_options(const Json& json) {
  if (!json.is_object()) throw BadValue(excerpt(json) + " is not an object");
  if (json.size() > most_options)
    throw BadValue(fmt::format("{} options are past the limit of {}", json.size(), most_options));
  return json;  // NOLINT(bugprone-return-const-ref-from-parameter): it is part of a document
}

}  // namespace

Dtype to_dtype(const Json& json) {
  std::vector<std::string_view> names;
  for (const Dtype dtype : all_dtypes()) {
    if (names.emplace_back(name_of(dtype)) == to_text(json)) return dtype;
  }
  throw BadValue(
      fmt::format("unknown type {}; the types are {}", excerpt(json), fmt::join(names, ", ")));
}

std::vector<Dtype> to_dtypes(const Json& json) {
  std::vector<Dtype> dtypes;
  for (const Json& name : to_array(json, most_option_values)) {
    if (std::ranges::count(dtypes, to_dtype(name)) == 0) dtypes.push_back(to_dtype(name));
  }
  if (dtypes.empty()) throw BadValue("it needs at least one type");
  return dtypes;
}

std::vector<OptionList> to_option_lists(const Json& json) {
  std::vector<OptionList> lists;
  for (const auto& option : to_options(json).items()) {
    const Json& values = option.value();
    if (!values.is_array() || values.empty() || values.size() > most_option_values) {
      throw BadValue(fmt::format("{} needs a list of 1 to {} values", in_quotes(option.key()),
                                 most_option_values));
    }
    std::vector<Choice>& choices = lists.emplace_back(OptionList{option.key(), {}}).choices;
    for (const Json& value : values)
      choices.push_back({option.key(), value.dump(), value == values.front()});
  }
  return lists;
}

std::vector<Choice> to_choices(const Json& json) {
  std::vector<Choice> choices;
  for (const auto& option : to_options(json).items())
    choices.push_back({option.key(), option.value().dump()});
  return choices;
}

bool is_same_json(const std::string& a, const std::string& b) {
  return a == b ||
         nlohmann::json::parse(a, nullptr, false) == nlohmann::json::parse(b, nullptr, false);
}

Json choices_to_json(const std::vector<Choice>& choices) {
  Json json = Json::object();
  for (const Choice& choice : choices) json[choice.name] = Json::parse(choice.value);
  return json;
}

}  // namespace tensorlaws::detail
