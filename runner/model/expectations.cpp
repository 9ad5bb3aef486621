#include "runner/model/expectations.hpp"

#include <algorithm>
#include <utility>

#include "runner/model/oracle.hpp"

namespace tensorlaws::detail {
namespace {

constexpr Int brief_cells = 256;

F32 cell_with(Bits bits) { return F32::from_bits(static_cast<std::uint32_t>(bits.low)); }

std::vector<F32> cells_in(const Elements& elements) {
  std::vector<F32> cells(elements.size() / sizeof(F32));
  std::ranges::copy(elements, reinterpret_cast<std::uint8_t*>(cells.data()));
  return cells;
}

/// The trace of the first choice, less whatever another choice gives differently.
Trace common_to_all_choices(const Trial& trial, const Profile& profile,
                            std::vector<bool>& settled) {
  const Oracle oracle(trial, profile);
  Trace common = oracle.trace(0);
  for (std::size_t choice = 1; choice < oracle.choices(); ++choice) {
    const Trace other = oracle.trace(choice);
    for (std::size_t k = 0; k < common.size(); ++k) {
      if (other[k].cells != common[k].cells || other[k].value != common[k].value)
        settled[k] = false;
    }
  }
  return common;
}

}  // namespace

Program with_expectations(Program program, const Profile& profile, Detail detail) {
  // The cells are known up to the first write whose effect is not.
  const Scope scope{profile};
  Forecaster forecaster(scope, replayed_undecided_limit);
  // It has no setup, so the elements of its trace are the cells themselves.
  Trial known;
  known.program.setup.is_huge = program.setup.is_huge;
  for (Step& step : program.steps) {
    const bool look = reads_cells(step) || (detail == Detail::everything && makes_tensor(step.op));
    step.expect = Expect{};
    if (look && !program.setup.is_huge) step.expect->values.emplace();
    Forecast forecast = forecaster.forecast(step);
    if (known.program.steps.size() == forecaster.forecasts().size()) {
      if (!forecast.refusal && forecaster.indeterminacy(step, forecast)) {
        known.forecasts = forecaster.forecasts();
      } else {
        known.program.steps.push_back(step);
      }
    }
    forecaster.add(step, std::move(forecast));
  }
  if (known.forecasts.empty()) known.forecasts = forecaster.forecasts();

  std::vector<bool> settled(known.forecasts.size(), true);
  Trace trace = common_to_all_choices(known, profile, settled);
  settled.resize(program.steps.size(), false);
  for (std::size_t k = 0; k < program.steps.size(); ++k) {
    Step& step = program.steps[k];
    const Forecast& forecast = forecaster.forecasts()[k];
    Expect& expect = step.expect.emplace();
    if (forecast.refusal) {
      expect.refused = profile.error_codes ? static_cast<int>(*forecast.refusal) : Expect::any_code;
    } else if (forecast.may_refuse) {
      step.expect.reset();
    } else if (gives_value(step.op)) {
      if (settled[k]) expect.value.emplace();
      if (settled[k] && trace[k].value) expect.value->emplace(cell_with(trace[k].value.value()));
    } else if (role_of(step.op) != Role::change) {
      expect.dims = forecast.dims;
      if (!settled[k] || !trace[k].cells || program.setup.is_huge) continue;
      if (detail == Detail::brief && cell_count(forecast.dims) > brief_cells) continue;
      expect.values = cells_in(trace[k].cells.value());
    }
  }
  program.agreements.clear();
  return program;
}

}  // namespace tensorlaws::detail
