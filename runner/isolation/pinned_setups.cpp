#include "runner/isolation/pinned_setups.hpp"

#include <algorithm>
#include <functional>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "runner/cases/setup_json.hpp"
#include "runner/support/text.hpp"

namespace tensorlaws::detail {
namespace {

std::string listed(const auto& entries, auto name) {
  std::vector<std::string> names;
  for (const auto& entry : entries) names.push_back(printable(std::invoke(name, entry)));
  return names.empty() ? "none" : fmt::format("{}", fmt::join(names, ", "));
}

Dtype pinned_dtype(const std::string& name, const std::vector<Dtype>& offered) {
  try {
    const Dtype dtype = to_dtype(name);
    if (std::ranges::count(offered, dtype) > 0) return dtype;
  } catch (const BadValue& error) {
    throw UsageError(std::string("--dtype: ") + error.what());
  }
  throw UsageError(fmt::format("--dtype: the subject has no type {}; it has {}", name,
                               listed(offered, [](Dtype dtype) { return name_of(dtype); })));
}

void pin_option(const std::string& pin, std::vector<OptionList>& options) {
  const std::size_t equals = pin.find('=');
  if (equals == std::string::npos)
    throw UsageError("--option: " + in_quotes(pin) + " is not NAME=VALUE");
  const std::string name = pin.substr(0, equals);
  const auto option = std::ranges::find(options, name, &OptionList::name);
  if (option == options.end()) {
    throw UsageError(fmt::format("--option: unknown option {}; the subject has {}", in_quotes(name),
                                 listed(options, &OptionList::name)));
  }
  const std::string text = pin.substr(equals + 1);
  const auto choice = std::ranges::find_if(option->choices, [&](const Choice& one) {
    return parsed(one.value) == text || is_same_json(one.value, text);
  });
  if (choice == option->choices.end()) {
    throw UsageError(fmt::format("--option: {} is not a value of {}; its values are {}",
                                 in_quotes(text), in_quotes(name),
                                 listed(option->choices, &Choice::value)));
  }
  option->choices = {*choice};
}

}  // namespace

Setups pinned(Setups setups, const Settings& settings) {
  std::vector<Dtype> dtypes;
  for (const std::string& name : settings.dtypes)
    dtypes.push_back(pinned_dtype(name, setups.dtypes));
  if (!dtypes.empty()) setups.dtypes = dtypes;
  for (const std::string& pin : settings.options) pin_option(pin, setups.options);
  return setups;
}

}  // namespace tensorlaws::detail
