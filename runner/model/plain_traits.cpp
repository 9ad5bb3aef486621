// The traits that plain requests have too. A finding takes one only on the evidence of many cases.

#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/format.h>

#include <tensorlaws/core/special_values.hpp>

#include "runner/model/traits.hpp"

namespace tensorlaws::detail {
namespace {

/// Each mark that `number` is past, as in "shift past 4" and "shift past 16".
void add_marks(std::string_view what, double number, Traits& traits) {
  for (const Int mark : std::array<Int, 9>{1, 4, 16, 64, 256, 1024, 4096, 16'384, Int{1} << 30}) {
    if (number > static_cast<double>(mark)) traits.insert(fmt::format("{} past {}", what, mark));
  }
}

void add_count(std::string_view what, Int count, Traits& traits) {
  add_marks(what, static_cast<double>(count), traits);
}

void add_input(const Ints& dims, Traits& traits) {
  add_count("input cells", cell_count(dims), traits);
  for (std::size_t rank = 0; rank < 4; ++rank) {
    traits.insert(dims.size() > rank ? fmt::format("rank above {}", rank)
                                     : fmt::format("rank below {}", rank + 1));
  }
  if (dims.empty()) return;
  add_count("last extent", dims.back(), traits);
  add_count("longest extent", std::ranges::max(dims), traits);
  if (std::ranges::count(dims, 1) > 0) traits.insert("unit axis");
  if (std::ranges::count_if(dims, [](Int extent) { return extent > 1; }) > 1)
    traits.insert("two long axes");
}

/// Gives the extent of the axis that `op` names, if it names one that is there.
std::optional<Int> add_axis(const Op& op, const Ints& dims, Traits& traits) {
  std::optional<Int> extent;
  for_each_field_of_type<Int>(op, [&](const Field& field, Int axis) {
    const Int rank = std::ssize(dims) + (field.role == FieldRole::new_axis ? 1 : 0);
    if (quantity_of(field) != Quantity::axis || axis < -rank || axis >= rank) return;
    if (axis < 0) axis += rank;
    traits.insert(axis == 0 ? "first axis" : "not the first axis");
    traits.insert(axis == rank - 1 ? "last axis" : "not the last axis");
    if (field.role == FieldRole::axis) extent = dims[axis];
  });
  if (extent) add_count("extent", *extent, traits);
  return extent;
}

void add_arguments(const Op& op, std::optional<Int> extent, Traits& traits) {
  std::map<std::string_view, double> greatest;
  std::set<std::pair<std::string_view, std::string_view>> signs;
  for_each_integer(op, [&](const Field& field, Int integer) {
    const double size = std::abs(static_cast<double>(integer));
    greatest[field.name] = std::max(greatest[field.name], size);
    signs.emplace(field.name, integer < 0 ? "below 0" : integer == 0 ? "of 0" : "above 0");
  });
  for (const auto& [name, sign] : signs) traits.insert(fmt::format("{} {}", name, sign));
  for (const auto& [name, size] : greatest) {
    add_marks(name, size, traits);
    if (extent && name != "axis" && size >= static_cast<double>(*extent))
      traits.insert(fmt::format("{} as far as the extent", name));
  }
  for_each_field_of_type<Ints>(op, [&](const Field& field, Ints list) {
    if (!is_long(field)) return;
    add_count(fmt::format("count of {}", field.name), std::ssize(list), traits);
    traits.insert(fmt::format("{} {}", field.name,
                              std::ranges::is_sorted(list) ? "in order" : "out of order"));
    std::ranges::sort(list);
    if (std::ranges::adjacent_find(list) != list.end())
      traits.insert(fmt::format("{} with a repeat", field.name));
  });
  for_each_field_of_type<bool>(op, [&](const Field& field, bool holds) {
    traits.insert(fmt::format("{}{}", holds ? "" : "not ", field.name));
  });
  for_each_field_of_type<PadMode>(op, [&](const Field&, PadMode mode) {
    traits.insert(fmt::format("mode {}", name_of(mode)));
  });
}

/// Of the steps that lead to `step`, and of the writes around it.
void add_surroundings(const Trial& trial, std::size_t step, Traits& traits) {
  constexpr std::array<std::pair<Specials, const char*>, 4> values{
      {{specials::nans, "a NaN"},
       {specials::negative_zero, "a negative zero"},
       {specials::subnormals, "a subnormal"},
       {specials::infinities, "an infinity"}}};
  const std::vector<Step>& steps = trial.program.steps;
  std::set<Slot> operands;
  for (std::size_t k = steps.size(); k-- > 0;) {
    const Step& one = steps[k];
    const bool writes = writes_cells(one.op) && !trial.forecasts[k].refusal;
    if (writes && k != step) traits.insert(k < step ? "after a write" : "before a write");
    const bool leads = writes || (makes_tensor(one.op) && operands.contains(one.out));
    if (k > step || (k < step && !leads)) continue;
    for_each_input(one, [&](Slot slot) { operands.insert(slot); });
    const Specials held = specials_in(one.op, trial.program.setup.encoding);
    for (const auto& [bit, name] : values) {
      if ((held & bit) != 0) traits.insert(name);
    }
    if (k == step || role_of(one.op) != Role::layout) continue;
    traits.insert({"after a step", fmt::format("after {}", name_of(one.op))});
    if (request_kind_of(one, trial.forecasts[k], {}) == RequestKind::extreme)
      traits.insert("after an extreme argument");
  }
}

}  // namespace

Traits all_traits_of(const Trial& trial, std::size_t step, const Profile& profile) {
  const Op& op = trial.program.steps[step].op;
  const Forecast& forecast = trial.forecasts[step];
  const std::vector<Ints> inputs = inputs_of(trial, step);
  const Ints& first = inputs.empty() ? forecast.dims : inputs.front();

  Traits traits = traits_of(trial, step, profile);
  if (!traits.contains("strided operand")) traits.insert("dense operand");
  if (role_of(op) == Role::change ||
      (role_of(op) == Role::layout && alias_of(op, profile.aliasing) != Alias::always))
    traits.insert("may copy");
  traits.insert(trait_of(trial.program.setup.dtype()));
  for (const Choice& choice : trial.program.setup.options) traits.insert(trait_of(choice));
  traits.merge(huge_traits_of(trial, true));
  add_input(first, traits);
  if (std::holds_alternative<op::Triangle>(op) && first.size() > 1) {
    const Int rows = first.end()[-2];
    traits.insert(rows > first.back()   ? "tall matrix"
                  : rows < first.back() ? "wide matrix"
                                        : "square matrix");
  }
  add_count("inputs", std::ssize(inputs), traits);
  if (!forecast.refusal) add_count("result cells", cell_count(forecast.dims), traits);
  add_arguments(op, add_axis(op, first, traits), traits);
  add_surroundings(trial, step, traits);
  return traits;
}

}  // namespace tensorlaws::detail
