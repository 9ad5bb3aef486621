#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "mutants/library.hpp"

namespace tensorlaws::detail::mutants {

/// What a planted fault says of itself.
struct About {
  std::string_view name;
  std::string_view kind;
  std::string_view description;
  /// The "steps" of a small case that fails with the fault, and passes without it. The last one
  /// shows the fault.
  std::string_view witness;
};

struct Fault {
  About about;
  std::unique_ptr<Library> (*make)();
};

/// Every planted fault, by kind and then by name.
const std::vector<Fault>& all_faults();

void add_fault(Fault fault);

/// Registers each of `Faulty`, a `Library` with a static `about`.
template <class... Faulty>
bool plant() {
  // `make_unique` would compile a kind of pointer for each fault.
  (add_fault({Faulty::about, [] { return std::unique_ptr<Library>(new Faulty); }}), ...);
  return true;
}

}  // namespace tensorlaws::detail::mutants
