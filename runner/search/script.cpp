#include "runner/search/script.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include <tensorlaws/reference/steps.hpp>

#include "runner/model/inspection.hpp"

namespace tensorlaws::detail {

std::optional<std::string> Script::add(Slot in, Op op) {
  Step step{std::move(op), in, Slot{slots_}};
  Forecast forecast = forecaster_.forecast(step);
  if (auto objection = forecaster_.objection(step, forecast)) return objection;
  slots_ += makes_tensor(step.op) ? 1 : 0;
  forecaster_.add(step, std::move(forecast));
  program_.steps.push_back(std::move(step));
  return std::nullopt;
}

void Script::require(Slot in, Op op) {
  if (auto objection = add(in, std::move(op))) throw OutsideScope{std::move(*objection)};
  const auto refusal = forecaster_.forecasts().back().refusal;
  if (!refusal) return;
  if (refusal == Error::rank_exceeded || refusal == Error::capacity_exceeded ||
      refusal == Error::extent_too_large) {
    throw OutsideScope{"a shape is past the profile's limits"};
  }
  throw std::logic_error("a law took for valid a " +
                         std::string(name_of(program_.steps.back().op)) +
                         " that the reference refuses with " + std::string(to_string(*refusal)));
}

Named Script::last_made() const {
  return {program_.steps.back().out, forecaster_.forecasts().back().dims};
}

std::optional<Named> Script::newest() const {
  for (std::size_t k = program_.steps.size(); k-- > 0;) {
    if (makes_tensor(program_.steps[k].op) && !forecaster_.forecasts()[k].refusal)
      return named(program_.steps[k].out);
  }
  return std::nullopt;
}

bool Script::can_make(const Ints& dims) const {
  const Step step{op::FromValues{dims, Recipe{.count = cell_count(dims)}}};
  const Forecast forecast = forecaster_.forecast(step);
  return !forecast.refusal && !forecaster_.objection(step, forecast);
}

Named Script::from_values(const Ints& dims, Values values) {
  return apply({}, op::FromValues{dims, std::move(values)});
}

Named Script::filled(const Ints& dims, F32 fill) {
  if (has<op::Filled>()) return apply({}, op::Filled{dims, fill});
  return from_values(dims, Recipe{Recipe::Pattern::constant, cell_count(dims), fill.bits()});
}

Named Script::apply(const Named& input, Op op) {
  require(input.slot, std::move(op));
  return last_made();
}

Reading Script::perform(const Named& tensor, Op op) {
  require(tensor.slot, std::move(op));
  return {last_step()};
}

Reading Script::read(const Named& tensor, const Ints& at) {
  if (has<op::Read>()) return perform(tensor, op::Read{at});
  // The reference then vouches for the cell, with all the others.
  if (!reads_cells(program_.steps.back()) || program_.steps.back().in != tensor.slot)
    inspect(tensor);
  return {};
}

Reading Script::read_flat(const Named& tensor, Int index) {
  if (!has<op::ReadFlat>()) return read(tensor, coordinate_of(tensor.dims, index));
  return perform(tensor, op::ReadFlat{index});
}

Reading Script::observe(const Named& tensor, std::uint32_t index) {
  return perform(tensor, op::Observe{index});
}

void Script::write(const Named& tensor, const Ints& at, F32 value) {
  require(tensor.slot, op::Write{at, value});
}

void Script::write_flat(const Named& tensor, Int index, F32 value) {
  if (!has<op::WriteFlat>()) return write(tensor, coordinate_of(tensor.dims, index), value);
  require(tensor.slot, op::WriteFlat{index, value});
}

void Script::assign(const Named& target, const Named& source) {
  require(target.slot, op::Assign{source.slot});
}

void Script::inspect(const Named& tensor) { require(tensor.slot, op::Inspect{}); }

Script::Offer Script::offer(const Named& input, Op op) {
  if (add(input.slot, std::move(op))) return {};
  if (forecaster_.forecasts().back().refusal) return {.sent = true, .refused = true};
  if (!makes_tensor(program_.steps.back().op)) return {.sent = true};
  return {.sent = true, .made = last_made()};
}

Expect& Script::expect_of(std::size_t step) {
  auto& expect = program_.steps[step].expect;
  return expect ? *expect : expect.emplace();
}

void Script::claim_dims(const Ints& dims) { expect_of(last_step()).dims = dims; }

void Script::claim(Reading reading, std::optional<F32> value) {
  if (reading.step) expect_of(*reading.step).value.emplace(value);
}

void Script::claim_same(Reading a, Reading b) {
  if (a.step && b.step) program_.agreements.push_back({*a.step, *b.step});
}

void Script::claim_cells(const Named& tensor, Values values) {
  inspect(tensor);
  expect_of(last_step()).values = std::move(values);
}

void Script::claim_same_cells(const Named& a, const Named& b) {
  inspect(a);
  inspect(b);
  program_.agreements.push_back({last_step() - 1, last_step()});
}

void Script::claim_equal(const Named& a, const Named& b) {
  claim_same_cells(a, b);
  claim_dims(a.dims);
}

Trial Script::finish() && {
  const std::size_t written = program_.steps.size();
  Trial trial = inspect_at_the_end({std::move(program_), forecaster_.take_forecasts()});
  // A subject may refuse even to look at some empty tensors.
  for (std::size_t k = written; k < trial.forecasts.size(); ++k) {
    if (std::ranges::count(trial.forecasts[k].dims, 0) > 0)
      trial.forecasts[k] = forecaster_.forecast(trial.program.steps[k]);
  }
  return trial;
}

}  // namespace tensorlaws::detail
