#include "mutants/subjects.hpp"

#include <algorithm>
#include <sstream>
#include <tuple>

#include <tensorlaws/adapter/subject.hpp>

#include "runner/support/settings.hpp"

namespace tensorlaws::detail::mutants {
namespace {

std::vector<Fault>& registry() {
  static std::vector<Fault> faults;
  return faults;
}

/// Two faults in one library. The second shows on each program that the first leaves right. Unless
/// it `shows_the_first`, the other programs are right.
class Pair : public Subject {
 public:
  Pair(std::shared_ptr<Subject> first, std::shared_ptr<Subject> second, bool shows_the_first)
      : first_(std::move(first)), second_(std::move(second)), shows_the_first_(shows_the_first) {}

  Trace run(const Program& program, const Forecasts& forecasts, const Profile& profile,
            Progress& progress) override {
    const auto is_alike = [](const Observation& a, const Observation& b) {
      return std::tie(a.outcome, a.dims, a.numel, a.cells, a.value) ==
             std::tie(b.outcome, b.dims, b.numel, b.cells, b.value);
    };
    Trace right = healthy_->run(program, forecasts, profile, progress);
    Trace seen = first_->run(program, forecasts, profile, progress);
    if (!std::ranges::equal(seen, right, is_alike)) return shows_the_first_ ? seen : right;
    return second_->run(program, forecasts, profile, progress);
  }

  Declaration declaration() const override { return healthy_->declaration(); }

 private:
  std::shared_ptr<Subject> healthy_ = subject_of<Library>();
  std::shared_ptr<Subject> first_;
  std::shared_ptr<Subject> second_;
  bool shows_the_first_;
};

}  // namespace

void add_fault(Fault fault) {
  const auto key = [](const Fault& one) { return std::tie(one.about.kind, one.about.name); };
  const auto place = std::ranges::upper_bound(registry(), key(fault), {}, key);
  registry().insert(place, fault);
}

const std::vector<Fault>& all_faults() { return registry(); }

std::shared_ptr<Subject> subject_named(std::string_view name) {
  if (name == "healthy") return subject_of<Library>();
  if (const std::size_t sign = name.find_first_of("+/"); sign != name.npos) {
    const auto first = subject_named(name.substr(0, sign));
    const auto second = subject_named(name.substr(sign + 1));
    return first && second ? std::make_shared<Pair>(first, second, name[sign] == '+') : nullptr;
  }
  for (const Fault& fault : all_faults()) {
    if (fault.about.name != name) continue;
    return std::make_shared<AdapterSubject<Library>>([&fault] { return fault.make(); });
  }
  return nullptr;
}

Case witness_of(const Fault& fault) {
  std::stringstream text;
  text << R"({"format": ")" << case_format << R"(", "profile": {}, "steps": [)"
       << fault.about.witness << "]}";
  Case witness;
  read_cases(text, "the witness of " + std::string(fault.about.name), replayed_cells,
             [&](Case one) { witness = std::move(one); });
  return witness;
}

}  // namespace tensorlaws::detail::mutants
