#include "runner/search/variations.hpp"

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <tensorlaws/core/special_values.hpp>

#include "runner/model/compiled.hpp"
#include "runner/support/save.hpp"

namespace tensorlaws::detail {
namespace {

class Variations {
 public:
  Variations(Harness& harness, Counterexample& found)
      : harness_(harness),
        found_(found),
        original_(found.trials.back().program),
        scope_(scope_of(harness.declaration(), harness.scope().max_cells)) {}

  void of_type() {
    std::vector<std::string> failing{trait_of(original_.setup.dtype())};
    std::vector<std::string_view> also;
    std::vector<std::string_view> spared;
    for (const Dtype dtype : scope_.variety.dtypes) {
      if (dtype == original_.setup.dtype()) continue;
      Program program = original_;
      program.setup.encoding = Encoding(dtype);
      const Verdict verdict = verdict_on(std::move(program));
      if (verdict.skipped) continue;
      (verdict.failure ? also : spared).push_back(name_of(dtype));
      if (verdict.failure) failing.push_back(trait_of(dtype));
    }
    if (std::ranges::count(failing, trait_of(Dtype::f32)) == 0) needs_one_of(failing);
    if (also.empty() && spared.empty()) return;
    const std::string_view own = name_of(original_.setup.dtype());
    found_.notes.push_back(
        also.empty() ? fmt::format("This case fails in {}, and in no other type.", own)
        : spared.empty()
            ? fmt::format("This case fails in {}, and in every other type that could run it too.",
                          own)
            : fmt::format("This case fails in {}, and in other types too: {}. It passes in {}.",
                          own, fmt::join(also, ", "), fmt::join(spared, ", ")));
  }

  void of_option(std::size_t k) {
    const Choice& own = original_.setup.options[k];
    if (own.is_plainest) return;
    std::vector<std::string> failing;
    for (const Choice& choice : scope_.variety.options[k].choices) {
      Program program = original_;
      program.setup.options[k] = choice;
      if (choice.value != own.value && !fails(std::move(program))) continue;
      if (choice.is_plainest) return;
      failing.push_back(trait_of(choice));
    }
    needs_one_of(failing);
  }

  void of_outputs() {
    const Trial& trial = found_.trials.back();
    if (original_.setup.calls == 0 || trial.forecasts.back().refusal) return;
    found_.notes.emplace_back(fails(with_outputs(trial, tensors_of(trial)).program)
                                  ? "It also fails when every tensor is an output."
                                  : "The failure goes away when every tensor is an output, so look "
                                    "at what is fused or folded.");
  }

  void collect_attachments() {
    const ScratchFolder folder;
    Program program = original_;
    program.setup.attachments = folder.path();
    fails(std::move(program));
    for (const auto& file : std::filesystem::directory_iterator(folder.path()))
      found_.attachments[file.path().filename()] = contents_of(file.path());
  }

 private:
  bool fails(Program program) { return verdict_on(std::move(program)).failure.has_value(); }

  Verdict verdict_on(Program program) {
    suit_values(program, scope_.profile);
    auto trial = admit(std::move(program), scope_);
    if (!trial) return {.skipped = trial.error()};
    std::vector<Trial> trials = found_.trials;
    trials.back() = std::move(*trial);
    if (trials.size() > 1) harness_.restart();
    const bool hung = found_.sighting.diagnosis.signature.kind == FailureKind::hang;
    return harness_.run_through(trials, scope_.profile, hung ? Patience::brief : Patience::usual)
        .second;
  }

  void needs_one_of(const std::vector<std::string>& traits) {
    found_.sighting.diagnosis.traits.insert(fmt::format("{}", fmt::join(traits, " or ")));
  }

  Harness& harness_;
  Counterexample& found_;
  const Program& original_;
  Scope scope_;
};

}  // namespace

void try_other_setups(Harness& harness, Counterexample& found) {
  const Setup& setup = found.trials.back().program.setup;
  for (const std::string& trait : traits_of(setup)) found.sighting.diagnosis.traits.erase(trait);
  Variations variations(harness, found);
  variations.of_type();
  for (std::size_t k = 0; k < setup.options.size(); ++k) variations.of_option(k);
  variations.of_outputs();
  if (harness.declaration().language == Language::python) variations.collect_attachments();
}

}  // namespace tensorlaws::detail
