#pragma once

#include <string>
#include <vector>

#include <tensorlaws/core/encoding.hpp>

// What holds for all the steps of a program. An option's value is any JSON, held as its text.

namespace tensorlaws::detail {

struct Choice {
  std::string name;
  std::string value;
  /// It is the first value that the subject lists.
  bool is_plainest = false;
};

struct Setup {
  Encoding encoding = {};
  std::vector<Choice> options = {};

  Dtype dtype() const { return encoding.dtype(); }
};

struct OptionList {
  std::string name;
  std::vector<Choice> choices;
};

/// The setups that a subject takes.
struct Variety {
  std::vector<Dtype> dtypes = {Dtype::f32};
  std::vector<OptionList> options = {};
};

}  // namespace tensorlaws::detail
