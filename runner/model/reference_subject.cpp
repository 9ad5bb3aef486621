#include "runner/model/reference_subject.hpp"

#include <utility>

#include <tensorlaws/reference/steps.hpp>

#include "runner/model/verdict.hpp"

namespace tensorlaws::detail {
namespace {

namespace ref = reference;

/// One step on whole tensors, with no numbering. A write replaces its tensor.
Result<Observation> perform(const Step& step, std::vector<ref::Tensor>& tensors,
                            const Limits& limits, const Encoding& encoding) {
  ref::Tensor& shown = tensors[index_of(shown_by(step))];
  if (names_one_cell(step.op)) {
    const auto cell = cell_named(step.op, shown);
    if (!cell) return refuse(cell.error());
    if (gives_value(step.op))
      return *cell ? Observation{.value = encoding.element(**cell)} : Observation{};
  }
  // A case may have 100,000 writes, so each takes over its tensor and copies nothing.
  if (const auto* write = std::get_if<op::Write>(&step.op)) {
    shown = ref::write(std::move(shown), write->at, write->value).value();
  } else if (const auto* flat = std::get_if<op::WriteFlat>(&step.op)) {
    shown = ref::write_flat(std::move(shown), flat->index, flat->value).value();
  } else {
    std::vector<const ref::Tensor*> inputs;
    for_each_operand(step, [&](Slot slot) { inputs.push_back(&tensors[index_of(slot)]); });
    auto result = tensor_after(step.op, inputs, limits);
    if (!result) return refuse(result.error());
    shown = std::move(*result);
  }
  Observation seen{.dims = shown.dims};
  if (reads_cells(step)) seen.cells = encoding.elements(shown.cells);
  return seen;
}

class ReferenceSubject final : public Subject {
 public:
  Trace run(const Program& program, const Forecasts& forecasts, const Profile& profile,
            Progress& /*progress*/) override {
    // The result of a step with a destination shares the cells of that.
    const auto has_destination = [](const Step& step) { return step.op.into.has_value(); };
    if (program.setup.is_huge || any_view(OpSet().set(), profile.aliasing) ||
        profile.aliasing.exchange == Alias::always ||
        std::ranges::any_of(program.steps, has_destination))
      return with_aliasing({program, forecasts}, profile);
    std::vector<ref::Tensor> tensors(slot_count(program) + 1);
    Trace trace;
    for (const Step& step : program.steps) {
      auto seen = perform(step, tensors, profile.limits, program.setup.encoding);
      trace.push_back(seen ? std::move(*seen)
                           : Observation{Outcome::refused, static_cast<int>(seen.error())});
    }
    return trace;
  }

  Declaration declaration() const override {
    return {.profile = Profile::spec(),
            .setups = {all_dtypes()},
            .destinations = OpSet().set(),
            .widens_limits = true};
  }

 private:
  /// Where the profile leaves a choice, the reference takes one that meets the expectations.
  static Trace with_aliasing(const Trial& trial, const Profile& profile) {
    const Oracle oracle(trial, profile);
    for (std::size_t choice = 1; choice < oracle.choices(); ++choice) {
      Trace trace = oracle.trace(choice);
      if (!broken_claim(trial, profile, trace)) return trace;
    }
    return oracle.trace(0);
  }
};

}  // namespace

std::shared_ptr<Subject> reference_subject() { return std::make_shared<ReferenceSubject>(); }

}  // namespace tensorlaws::detail
