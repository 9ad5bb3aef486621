#include "properties/mutants/subjects.hpp"

#include <algorithm>
#include <sstream>
#include <tuple>

#include <fmt/format.h>

#include <tensorlaws/adapter/subject.hpp>

#include "runner/support/settings.hpp"

namespace tensorlaws::detail::mutants {
namespace {

std::vector<Fault>& registry() {
  static std::vector<Fault> faults;
  return faults;
}

}  // namespace

void add_fault(Fault fault) {
  const auto key = [](const Fault& one) { return std::tie(one.about.kind, one.about.name); };
  const auto place = std::ranges::upper_bound(registry(), key(fault), {}, key);
  registry().insert(place, std::move(fault));
}

const std::vector<Fault>& all_faults() { return registry(); }

std::shared_ptr<Subject> subject_named(std::string_view name) {
  if (name == "healthy") return subject_of<Library>();
  for (const Fault& fault : all_faults()) {
    if (fault.about.name != name) continue;
    return std::make_shared<AdapterSubject<Library>>([&fault](Progress&) { return fault.make(); });
  }
  return nullptr;
}

Case witness_of(const Fault& fault) {
  std::istringstream text(fmt::format(R"({{"format": "{}", "profile": {{}}, "steps": [{}]}})",
                                      case_format, fault.about.witness));
  Case witness;
  read_cases(text, "the witness of " + std::string(fault.about.name), replayed_cells,
             [&](Case one) { witness = std::move(one); });
  return witness;
}

}  // namespace tensorlaws::detail::mutants
