#include "runner/greeting.hpp"

#include <algorithm>

#include "runner/json.hpp"
#include "runner/settings.hpp"
#include "runner/text.hpp"

namespace tensorlaws::detail {

std::string greeting_of(const Subject& subject) {
  Json operations = Json::array();
  for (const Op& op : blank_ops()) {
    if (subject.operations()[op.index()]) operations.push_back(name_of(op));
  }
  return Json{{"profile", profile_to_json(subject.profile())}, {"operations", operations}}.dump();
}

Scope read_greeting(const std::string& line) {
  const Json greeting = Json::parse(line, nullptr, false);
  if (greeting.contains("error")) {
    throw UsageError("the subject would not start:\n" +
                     indented(greeting["error"].get<std::string>(), "  "));
  }
  if (!greeting.contains("operations")) throw UsageError("the subject's worker sent no greeting");
  Scope scope;
  try {
    scope.profile = profile_from_json(greeting.at("profile"));
  } catch (const BadValue& error) {
    throw UsageError(std::string("the adapter's profile: ") + error.what());
  }
  for (const Op& op : blank_ops()) {
    scope.operations[op.index()] = std::ranges::any_of(
        greeting["operations"], [&](const Json& name) { return name == name_of(op); });
  }
  return scope;
}

std::string operation_table() {
  Json table = Json::array();
  for (const Op& op : blank_ops()) table.push_back({name_of(op), static_cast<int>(role_of(op))});
  return table.dump();
}

}  // namespace tensorlaws::detail
