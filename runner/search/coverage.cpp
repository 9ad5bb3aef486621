#include "runner/search/coverage.hpp"

#include <set>

#include <tensorlaws/core/special_values.hpp>
#include <tensorlaws/reference/steps.hpp>

#include "runner/model/huge.hpp"

namespace tensorlaws::detail {

Traits setup_classes(const Setup& setup, const Scope& scope) {
  Traits classes;
  if (scope.setups.dtypes != std::vector{Dtype::f32}) classes.insert(trait_of(setup.dtype()));
  for (const Choice& choice : setup.options) classes.insert(trait_of(choice));
  return classes;
}

Traits setup_classes(const Scope& scope) {
  Traits classes;
  for (const Dtype dtype : scope.setups.dtypes)
    classes.merge(setup_classes({Encoding(dtype)}, scope));
  for (const OptionList& option : scope.setups.options) {
    for (const Choice& choice : option.choices) classes.insert(trait_of(choice));
  }
  return classes;
}

void count_classes(const Trial& trial, const Scope& scope, Coverage& coverage) {
  bool empty = false, scalar = false, strided = false, tiled = false, large = false;
  bool special = false, negative = false;
  std::set<Error> codes;
  const Setup& setup = trial.program.setup;
  std::vector<bool> is_view(slot_count(trial.program) + 1);
  for (std::size_t k = 0; k < trial.forecasts.size(); ++k) {
    const Step& step = trial.program.steps[k];
    const Forecast& forecast = trial.forecasts[k];
    if (std::holds_alternative<op::Inspect>(step.op)) continue;
    bool on_view = false;
    for_each_input(step, [&](Slot slot) { on_view |= is_view[index_of(slot)]; });
    strided |= on_view;
    for_each_integer(step.op, [&](const Field& field, Int integer) {
      negative |= integer < 0 && is_wrapped(field) && !forecast.refusal;
    });
    special = special || specials_in(step.op, setup.encoding) != 0;
    if (forecast.refusal) codes.insert(*forecast.refusal);
    if (forecast.refusal || !makes_tensor(step.op)) continue;
    const Int cells = cell_count(forecast.dims);
    empty |= cells == 0;
    scalar |= forecast.dims.empty();
    tiled |= cells > 0 && is_past_a_tile(forecast.dims);
    large |= cells > 65'536;
    is_view[index_of(step.out)] =
        alias_of(step.op, scope.profile.aliasing) != Alias::never &&
        (on_view || sharing_of(step.op).arrangement != Arrangement::in_order);
  }

  const auto count = [&](std::string_view name, bool holds) {
    if (!holds) return;
    const auto entry = coverage.find(name);
    ++(entry != coverage.end() ? entry->second : coverage[std::string(name)]);
  };
  count("empty", empty);
  count("rank 0", scalar);
  count("strided", strided);
  count("past a tile", tiled);
  count("past 2^16", large);
  for (const Threshold& threshold : thresholds) {
    count(threshold.name, setup.is_huge && largest_tensor(trial) >= threshold.cells(setup.dtype()));
  }
  count("special values", special);
  count("negative position", negative);
  for (const std::string& name : setup_classes(setup, scope)) count(name, true);
  for (const Error code : codes) count("refused " + std::to_string(static_cast<int>(code)), true);
}

}  // namespace tensorlaws::detail
