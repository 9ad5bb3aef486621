#pragma once

#include <vector>

#include <tensorlaws/core/setup.hpp>

#include "runner/support/json.hpp"

// Element types and options in JSON. Each reader throws a `BadValue`.

namespace tensorlaws::detail {

Dtype to_dtype(const Json& json);
std::vector<Dtype> to_dtypes(const Json& json);

/// An object with a list of values for each option.
std::vector<OptionList> to_option_lists(const Json& json);

/// An object with one value for each option.
std::vector<Choice> to_choices(const Json& json);
Json choices_to_json(const std::vector<Choice>& choices);

/// Whether two texts are JSON of one value, however each spells its numbers and orders its keys.
bool is_same_json(const std::string& a, const std::string& b);

}  // namespace tensorlaws::detail
