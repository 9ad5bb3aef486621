#include "runner/cases/setup_json.hpp"

#include <algorithm>
#include <string_view>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "runner/support/settings.hpp"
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

/// `Json` compares keys in order, and a second, unordered type would lengthen the build.
bool is_same_value(const Json& a, const Json& b) {
  if (!a.is_structured() || a.type() != b.type() || a.size() != b.size()) return a == b;
  if (a.is_array()) return std::equal(a.begin(), a.end(), b.begin(), is_same_value);
  for (const auto& entry : a.items()) {
    if (!b.contains(entry.key()) || !is_same_value(entry.value(), b[entry.key()])) return false;
  }
  return true;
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

Choices choices_of(const Setup& setup) {
  Choices choices;
  for (const Choice& choice : setup.options) {
    const Json json = parsed(choice.value);
    choices.values[choice.name] = json.is_string()    ? OptionValue(to_text(json))
                                  : json.is_boolean() ? OptionValue(to_flag(json))
                                                      : OptionValue(to_integer(json));
  }
  return choices;
}

Setups setups_of(Dtype dtype, const std::vector<Option>& options) {
  Json lists = Json::object();
  for (const auto& [name, values] : options) {
    Json& list = lists[name] = Json::array();
    for (const OptionValue& value : values)
      std::visit([&](const auto& one) { list.push_back(one); }, value);
  }
  try {
    return {{dtype}, to_option_lists(lists)};
  } catch (const BadValue& error) {
    throw UsageError(std::string("the adapter's options: ") + error.what());
  }
}

bool is_same_json(const std::string& a, const std::string& b) {
  return a == b || is_same_value(parsed(a), parsed(b));
}

Json choices_to_json(const std::vector<Choice>& choices) {
  Json json = Json::object();
  for (const Choice& choice : choices) json[choice.name] = parsed(choice.value);
  return json;
}

}  // namespace tensorlaws::detail
