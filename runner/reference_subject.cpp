#include "runner/reference_subject.hpp"

#include <utility>

#include <tensorlaws/reference/steps.hpp>

#include "runner/verdict.hpp"

namespace tensorlaws::detail {
namespace {

namespace ref = reference;

/// One step as the call that a user of the oracle would make. A write replaces its tensor.
Result<Observation> perform(const Step& step, std::vector<ref::Tensor>& tensors,
                            const Limits& limits) {
  const ref::Tensor& in = tensors[index_of(step.in)];
  const auto tensor = [&](Result<ref::Tensor> result) -> Result<Observation> {
    if (!result) return refuse(result.error());
    Observation seen{.dims = result->dims};
    if (reads_cells(step)) seen.cells = result->cells;
    tensors[index_of(makes_tensor(step.op) ? step.out : step.in)] = std::move(*result);
    return seen;
  };
  const auto value = [](const Result<F32>& cell) {
    return cell.map([](F32 found) { return Observation{.value = found}; });
  };
  const auto write = [&](const Result<F32>& cell, auto call) {
    return cell ? tensor(call(std::move(tensors[index_of(step.in)]))) : value(cell);
  };
  return std::visit(
      Overloaded{
          [&](const op::Filled& o) { return tensor(ref::filled(o.dims, o.value, limits)); },
          [&](const op::FromValues& o) {
            return tensor(ref::from_values(o.dims, expand(o.values), limits));
          },
          [&](const op::Inspect&) { return tensor(in); },
          [&](const op::Read& o) { return value(ref::read(in, o.at)); },
          [&](const op::ReadFlat& o) { return value(ref::read_flat(in, o.index)); },
          [&](const op::Observe& o) {
            return Result<Observation>(Observation{.value = ref::observe(in, o.index)});
          },
          [&](const op::Write& o) {
            return write(ref::read(in, o.at),
                         [&](ref::Tensor t) { return ref::write(std::move(t), o.at, o.value); });
          },
          [&](const op::WriteFlat& o) {
            return write(ref::read_flat(in, o.index), [&](ref::Tensor t) {
              return ref::write_flat(std::move(t), o.index, o.value);
            });
          },
          [&](const op::Assign& o) {  // Only its shape goes in, so that a refusal does not cost a
                                      // copy of the cells.
            return tensor(
                ref::assign({in.dims, {}, in.padding, in.limits}, tensors[index_of(o.from)]));
          },
          [&](const auto&) { return tensor(apply_layout(step.op, in)); },
      },
      step.op);
}

class ReferenceSubject final : public Subject {
 public:
  Trace run(const Program& program, const Outline& outline, const Profile& profile,
            Progress& /*progress*/) override {
    if (profile.aliasing != Aliasing::all(Alias::never))
      return with_aliasing({program, outline}, profile);
    std::vector<ref::Tensor> tensors(slot_count(program) + 1);
    Trace trace;
    for (const Step& step : program.steps) {
      auto seen = perform(step, tensors, profile.limits);
      trace.push_back(seen ? std::move(*seen)
                           : Observation{Outcome::refused, static_cast<int>(seen.error())});
    }
    return trace;
  }

  Profile profile() const override { return Profile::spec(); }
  OpSet operations() const override { return OpSet().set(); }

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
