#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runner/search/search.hpp"

namespace tensorlaws::detail {

struct Counterexample {
  Sighting sighting;
  /// The last one fails, in a fresh process that has run the others before it.
  std::vector<Trial> trials;
  /// None if it never failed again, alone or after its history.
  std::optional<Failure> failure;
  std::string last_words;
};

/// Reproduces `sighting` in a fresh process, and shrinks it for at most 20 seconds.
Counterexample shrink(Harness& harness, const Laws& laws, const Sighting& sighting);

}  // namespace tensorlaws::detail
