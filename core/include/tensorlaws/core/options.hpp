#pragma once

#include <map>
#include <string>
#include <variant>
#include <vector>

#include <tensorlaws/core/limits.hpp>

// A library's own choices, which no law knows: a chunk size, a memory order, a count of threads.

namespace tensorlaws {

using OptionValue = std::variant<Int, bool, std::string>;

struct Option {
  std::string name;
  /// The plainest comes first.
  std::vector<OptionValue> values;
};

/// The value of each option in one case.
struct Choices {
  std::map<std::string, OptionValue> values;

  /// Each throws if there is no such option, or if its value is of another kind.
  Int integer(const std::string& name) const { return std::get<Int>(values.at(name)); }
  bool flag(const std::string& name) const { return std::get<bool>(values.at(name)); }
  const std::string& text(const std::string& name) const {
    return std::get<std::string>(values.at(name));
  }
};

}  // namespace tensorlaws
