#pragma once

#include <optional>
#include <string>
#include <vector>

#include <tensorlaws/core/encoding.hpp>
#include <tensorlaws/core/options.hpp>

// What holds for all the steps of a program. An option's value is any JSON, held as its text.

namespace tensorlaws::detail {

struct Choice {
  std::string name;
  std::string value;
  /// It is the first value that the subject lists.
  bool is_plainest = false;
};

/// In the first of two calls, each input has `was` where it has `extent` in the second.
struct Resize {
  Int extent = 0;
  Int was = 0;
  /// If it is set, only that axis of each input differs.
  std::optional<Int> axis = {};
};

struct Setup {
  Encoding encoding = {};
  std::vector<Choice> options = {};
  /// With 0 the steps run one by one. Otherwise they are compiled as one function, which is called
  /// so many times: last on the program's own cells, and before that on others.
  int calls = 0;
  std::optional<Resize> resize = {};
  /// A folder for any files that the subject makes of the case. It is not saved.
  std::string attachments = {};
  /// A subject that rewrites programs is to run this one as it is. It is not saved.
  bool is_unoptimised = false;
  /// Its tensors are too large to model, so a look at one takes only samples.
  bool is_huge = false;

  Dtype dtype() const { return encoding.dtype(); }
};

struct OptionList {
  std::string name;
  std::vector<Choice> choices;
};

/// The setups that a subject takes.
struct Setups {
  std::vector<Dtype> dtypes = {Dtype::f32};
  std::vector<OptionList> options = {};
};

/// Between a C++ adapter's options and their JSON. The runner defines both, since it has the
/// parser.
Choices choices_of(const Setup& setup);
Setups setups_of(Dtype dtype, const std::vector<Option>& options);

}  // namespace tensorlaws::detail
