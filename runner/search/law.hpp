#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <rapidcheck/Gen.h>

#include "runner/model/forecaster.hpp"

namespace tensorlaws::detail {

/// A law on tensors: a statement, and a generator of programs that put it to the test.
struct Law {
  /// "family.clause"
  std::string name;
  std::string statement;
  /// Why the law cannot run within a scope, if so.
  std::function<std::optional<std::string>(const Scope&)> obstacle;
  /// The generator keeps the scope by reference. It throws `OutsideScope` for a case to skip.
  std::function<rc::Gen<Program>(const Scope&)> programs;
  /// What `programs` gives before any shrinking, with the forecasts that were made on the way.
  std::function<Trial(const Scope&, std::uint64_t seed, int size)> trial;
  /// A default run on a compiler gives it more cases than the others.
  bool is_for_compilers = false;
  /// The operations that it is about. With none, it is about all that it draws.
  OpSet operations = {};
  bool is_about_refusals = false;
  bool is_about_destinations = false;
  /// Another law sends all that this one does but for its claim, so a default run gives it fewer
  /// cases.
  bool repeats_another = false;
  /// A huge law has a fixed number of cases, and neither `programs` nor `trial`.
  Int huge_cases = 0;
  /// Its case `index`, or none if that is past the scope's budget. The indices from `huge_cases` on
  /// give the same again, in each wider type in turn. It throws `OutsideScope` for a case to skip.
  std::function<std::optional<Program>(const Scope&, std::uint64_t seed, Int index)> huge_case = {};

  std::string_view family() const { return std::string_view(name).substr(0, name.find('.')); }
  bool is_huge() const { return huge_cases > 0; }
};

using Laws = std::vector<Law>;

/// Case `index` of `law`. It depends on no other case, so that any subset of a
/// run, in any order, is the same.
Trial case_of(const Law& law, const Scope& scope, std::uint64_t seed, Int index);

/// The laws whose name, or whose family, matches the shell pattern `glob`.
Laws matching(Laws laws, const std::string& glob);

}  // namespace tensorlaws::detail
