#include "runner/shrink/variations.hpp"

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <tensorlaws/core/special_values.hpp>

#include "runner/explain/report.hpp"
#include "runner/isolation/recurrence.hpp"
#include "runner/model/compiled.hpp"
#include "runner/support/base64.hpp"
#include "runner/support/json.hpp"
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
    std::vector<std::string_view> otherwise;
    for (const Dtype dtype : scope_.setups.dtypes) {
      if (dtype == original_.setup.dtype()) continue;
      Program program = original_;
      program.setup.encoding = Encoding(dtype);
      const Verdict verdict = verdict_on(std::move(program));
      if (verdict.skipped) continue;
      (is_alike(verdict) ? also : verdict.failure ? otherwise : spared).push_back(name_of(dtype));
      if (is_alike(verdict)) failing.push_back(trait_of(dtype));
    }
    if (std::ranges::count(failing, trait_of(Dtype::f32)) == 0) needs_one_of(failing);
    const std::string_view own = name_of(original_.setup.dtype());
    if (!otherwise.empty()) {
      found_.notes.push_back(
          fmt::format("This case fails so in {}{}{}. It fails in another way in {}.", own,
                      also.empty() ? "" : ", ", fmt::join(also, ", "), fmt::join(otherwise, ", ")));
    }
    if (!otherwise.empty() || (also.empty() && spared.empty())) return;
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
    for (const Choice& choice : scope_.setups.options[k].choices) {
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
    found_.notes.emplace_back(verdict_on(with_outputs(trial, tensors_of(trial)).program).failure
                                  ? "It also fails when every tensor is an output."
                                  : "The failure goes away when every tensor is an output, so look "
                                    "at what is fused or folded.");
  }

  void collect_attachments() {
    if (harness_.declaration().language != Language::python) return;
    const ScratchFolder folder;
    const std::filesystem::path brief = std::filesystem::path(folder.path()) / ".failure";
    if (found_.trials.size() == 1) replace_file(brief, brief_for_a_script());
    Program program = original_;
    program.setup.attachments = folder.path();
    fails(std::move(program));
    for (const auto& file : std::filesystem::directory_iterator(folder.path())) {
      if (file.path() != brief)
        found_.attachments[file.path().filename()] = contents_of(file.path());
    }
  }

 private:
  /// What the Python side needs in order to write a script that shows the failure.
  std::string brief_for_a_script() const {
    const Failure& failure = found_.failure.value();
    const Observation& right = failure.expected;
    Json brief{{"summary", summary_of(original_, failure)},
               {"kind", kind_names.at(static_cast<std::size_t>(failure.signature.kind))},
               {"step", failure.step},
               {"of_first_call", failure.is_of_first_call}};
    if (right.value) brief["value"] = hex_of(original_.setup.dtype(), *right.value);
    if (right.cells && failure.signature.kind == FailureKind::cells)
      brief["cells"] = to_base64(*right.cells);
    return brief.dump(-1, ' ', true, Json::error_handler_t::replace);
  }

  /// Another kind of failure, or one of another step, is another fault.
  bool is_alike(const Verdict& verdict) const {
    return verdict.failure && verdict.failure->signature == found_.failure.value().signature;
  }

  bool fails(Program program) { return is_alike(verdict_on(std::move(program))); }

  Verdict verdict_on(Program program) {
    suit_values(program, scope_.profile);
    auto trial = admit(std::move(program), scope_);
    if (!trial) return {.skipped = trial.error()};
    const Terms terms = terms_for(found_.diagnosis.signature.kind);
    if (found_.trials.size() == 1) return own_verdict(harness_, *trial, scope_.profile, terms);
    std::vector<Trial> trials = found_.trials;
    trials.back() = std::move(*trial);
    return recurrence_of(harness_, trials, scope_.profile, {.terms = terms}).verdict;
  }

  void needs_one_of(const std::vector<std::string>& traits) {
    found_.diagnosis.traits.insert(fmt::format("{}", fmt::join(traits, " or ")));
  }

  Harness& harness_;
  Counterexample& found_;
  const Program& original_;
  Scope scope_;
};

}  // namespace

void try_other_setups(Harness& harness, Counterexample& found) {
  const Setup& setup = found.trials.back().program.setup;
  for (const std::string& trait : traits_of(setup)) found.diagnosis.traits.erase(trait);
  Variations variations(harness, found);
  variations.of_type();
  for (std::size_t k = 0; k < setup.options.size(); ++k) variations.of_option(k);
  variations.of_outputs();
  if (harness.declaration().optimises)
    found.notes.emplace_back("The model passes when it is not optimised.");
  variations.collect_attachments();
}

Counterexample with_attachments(Harness& harness, Counterexample found) {
  try {
    if (harness.stop() == Stop::no) Variations(harness, found).collect_attachments();
  } catch (const std::runtime_error&) {
    found.attachments.clear();
  }
  return found;
}

}  // namespace tensorlaws::detail
