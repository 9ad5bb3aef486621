#include "runner/model/forecaster.hpp"

#include <algorithm>
#include <utility>

#include <tensorlaws/core/special_values.hpp>
#include <tensorlaws/reference/steps.hpp>
#include "runner/model/compiled.hpp"
#include "runner/model/disputed_requests.hpp"
#include "runner/model/huge.hpp"
#include "runner/model/traits.hpp"

namespace tensorlaws::detail {
namespace {

bool is_empty(const Ints& dims) { return std::ranges::count(dims, 0) > 0; }

bool is_huge_and_empty(const Ints& dims) {
  return is_empty(dims) && nonzero_product(dims) > Int{1} << 31;
}

const char* objection_to_arguments(const Op& op, const Profile& profile) {
  const char* objection = nullptr;
  for_each_integer(op, [&](const Field& field, Int integer) {
    if (integer < profile.min_argument || integer > profile.max_argument) {
      objection = "an argument is outside the profile's range";
      return;
    }
    if (integer >= 0) return;
    switch (quantity_of(field)) {
      case Quantity::axis:
      case Quantity::position:
        if (field.role == FieldRole::indices && !profile.negative_indices)
          objection = "the profile has no negative indices";
        if (!profile.negative_positions) objection = "the profile has no negative positions";
        return;
      case Quantity::step:
        if (!profile.negative_steps) objection = "the profile has no negative steps";
        return;
      case Quantity::extent:
        if (integer == -1 && field.role == FieldRole::target && !profile.inferred_extent)
          objection = "the profile has no inferred extent";
        return;
      case Quantity::count:
      case Quantity::none:
        return;
    }
  });
  return objection;
}

const char* objection_to_shape(const Step& step, const Forecast& forecast, const Scope& scope) {
  const Profile& profile = scope.profile;
  const Ints* dims = forecast.refusal ? requested_dims(step.op) : &forecast.dims;
  if (!dims) return nullptr;
  // A library that enforces a rank limit is sent requests past it, to see them refused.
  const bool tests_limit = forecast.refusal && profile.limits.rank;
  if (std::ssize(*dims) < profile.min_rank ||
      (std::ssize(*dims) > profile.max_rank && !tests_limit)) {
    return "a rank is outside the profile's range";
  }
  const auto* split = std::get_if<op::Split>(&step.op);
  if (!profile.empty_tensors && (is_empty(*dims) || (split && is_empty(split->sizes))))
    return "the profile has no empty tensors";
  if (!profile.huge_empty_shapes && is_empty(*dims) && nonzero_product(*dims) > scope.max_cells)
    return "the profile has no huge empty shapes";
  if (move_operations()[step.op.index()] &&
      std::ranges::any_of(*dims, [&](Int extent) { return extent > profile.max_argument; }))
    return "an extent is outside the profile's range";
  if (!forecast.refusal && makes_tensor(step.op) && cell_count(*dims) > scope.max_cells) {
    return "a tensor is past the cell budget (see TENSORLAWS_MAX_CELLS)";
  }
  return nullptr;
}

/// An index is a tensor too, and so is what a `put` selects.
const char* objection_to_pick(const PickItems& items, const Ints& input, const Scope& scope) {
  const Profile& profile = scope.profile;
  std::vector<Ints> shapes;
  for (const PickItem& one : items) {
    if (const Ints* dims = dims_of(one)) shapes.push_back(*dims);
    const auto* index = std::get_if<item::IndexTensor>(&one);
    if (index && std::ranges::count(profile.index_dtypes, index->type) == 0)
      return "the type of an index is not among the profile's index_dtypes";
    if (index && !holds(index->type, index->indices))
      return "an entry does not fit its index's type";
  }
  if (!profile.integers_as_indices && integers_move_the_indices(items, input.size()))
    return "the profile has no integers as indices";
  if (const auto picked = dims_after(op::Pick{items}, input, profile.limits))
    shapes.push_back(*picked);
  for (const Ints& dims : shapes) {
    if (std::ssize(dims) > profile.max_rank && !profile.limits.rank)
      return "a rank is outside the profile's range";
    if (!profile.empty_tensors && is_empty(dims)) return "the profile has no empty tensors";
    if (!profile.huge_empty_shapes && is_empty(dims) && nonzero_product(dims) > scope.max_cells)
      return "the profile has no huge empty shapes";
  }
  return nullptr;
}

/// The cells that a library might allocate for `op` before it sees that the request is invalid.
Int cells_asked_for(const Op& op, const Ints& input) {
  if (const Ints* dims = requested_dims(op)) return nonzero_product(*dims);
  // A bound, and no more: each count is taken to multiply the input.
  Ints factors;
  Int longest_run = 0;
  for_each_integer(op, [&](const Field& field, Int count) {
    if (field.role == FieldRole::counts) {
      longest_run = std::max(longest_run, nonzero_product({count}));
    } else if (quantity_of(field) == Quantity::count) {
      factors.push_back(count);
    }
  });
  if (longest_run > 0) factors.push_back(longest_run);
  // A pad or an index would give cells to an empty axis.
  factors.push_back(nonzero_product(input));
  return nonzero_product(factors);
}

std::optional<std::string> objection_to_values(const Program& program, const Scope& scope) {
  const Dtype dtype = program.setup.dtype();
  if (std::ranges::count(scope.setups.dtypes, dtype) == 0)
    return "the subject has no type " + std::string(name_of(dtype));
  if (ruled_out_by(scope.profile) == 0) return std::nullopt;
  Specials held = 0;
  for (const Step& step : program.steps) held |= specials_in(step.op, program.setup.encoding);
  for (const auto& [name, allowed, values] : value_fields) {
    if (!(scope.profile.*allowed) && (held & values) != 0)
      return "the profile has " + std::string(name) + " = false";
  }
  return std::nullopt;
}

/// Both calls must be valid throughout, so that a refusal in either is no right one.
const char* objection_to_resize(const Trial& trial, Scope scope, std::size_t undecided_limit) {
  if (!trial.program.setup.resize) return nullptr;
  if (!scope.profile.changing_shapes) return "the profile has no changing shapes";
  const auto is_valid = [](const Trial& call) {
    return std::ranges::none_of(call.forecasts,
                                [](const Forecast& one) { return one.refusal || one.may_refuse; });
  };
  scope.compiles = false;
  const auto first = admit(program_of_first_call(trial), scope, undecided_limit);
  return is_valid(trial) && first && is_valid(*first)
             ? nullptr
             : "the steps cannot be sent with the shapes of both calls";
}

bool has_empty_mask_item(const Op& op) {
  const Subscript* items = items_of(op);
  return items && std::ranges::any_of(*items, [](const SubscriptItem& one) {
           return std::holds_alternative<item::Masked>(one) &&
                  std::get<item::Masked>(one).mask.empty();
         });
}

}  // namespace

Forecast Forecaster::forecast(const Step& step) const {
  const Ints input = shapes_.first_input(step);
  const Limits& limits = scope_.profile.limits;
  auto dims = shapes_.result(step);

  Forecast forecast;
  if (dims) {
    forecast.dims = std::move(*dims);
    const bool scalar_transpose = input.empty() && std::holds_alternative<op::Transpose>(step.op);
    forecast.may_refuse =
        limits == no_limits &&
        (scalar_transpose || std::ranges::any_of(shapes_.inputs(step), is_huge_and_empty) ||
         is_huge_and_empty(forecast.dims));
    forecast.oversized = forecast.may_refuse && !scalar_transpose;
    const auto* pad = std::get_if<op::Pad>(&step.op);
    forecast.may_refuse |= pad && !scope_.profile.wide_pads.has_value() &&
                           !scope_.profile.error_codes && is_wide_pad(*pad, input);
    return forecast;
  }
  forecast.refusal = dims.error();
  forecast.dims = input;
  forecast.oversized = cells_asked_for(step.op, input) > scope_.max_cells;
  return forecast;
}

std::optional<std::string> Forecaster::objection(const Step& step, const Forecast& forecast) const {
  const Profile& profile = scope_.profile;
  if (!scope_.operations[step.op.index()]) {
    return "the adapter has no " + std::string(name_of(step.op));
  }
  if (step.op.into && !scope_.destinations[step.op.index()])
    return "the adapter's " + std::string(name_of(step.op)) + " takes no destination";
  if (forecast.refusal && !profile.invalid_requests) return "the profile has no invalid requests";
  if (const char* reason = objection_to_arguments(step.op, profile)) return reason;
  if (const char* reason = objection_to_shape(step, forecast, scope_)) return reason;
  if (const PickItems* items = pick_items_of(step.op)) {
    if (const char* reason = objection_to_pick(*items, shapes_.dims(step.in), scope_))
      return reason;
  }
  if (const char* reason = dispute_over(step.op, shapes_.inputs(step), forecast, profile))
    return reason;
  if (!scope_.empty_mask_items && has_empty_mask_item(step.op))
    return "Python cannot tell a mask with no entries from a list";
  if (scope_.everyday &&
      request_kind_of(step, forecast, shapes_.inputs(step)) != RequestKind::everyday)
    return "only everyday requests are sent";
  if (!writes_cells(step.op)) return std::nullopt;
  int sharers = 0;
  for_each_input(step, [&](Slot slot) {
    sharers += storage(slot).buffer == storage(target_of(step)).buffer ? 1 : 0;
  });
  if (sharers > 1 && !profile.overlapping_assign) return "the profile has no overlapping assign";
  return indeterminacy(step, forecast);
}

std::optional<std::string> Forecaster::indeterminacy(const Step& step,
                                                     const Forecast& forecast) const {
  if (!writes_cells(step.op)) return std::nullopt;
  const Storage& target = storage(target_of(step));
  if (target.repeats) return "a write goes through a broadcast view";
  const std::size_t exposed =
      std::ranges::count(unsettled_, target.buffer, &std::pair<std::size_t, std::size_t>::second);
  if (!forecast.refusal && undecided_ + exposed > undecided_limit_) {
    return "a write follows too many steps that may alias";
  }
  return std::nullopt;
}

void Forecaster::add(const Step& step, Forecast forecast) {
  const std::size_t here = forecasts_.size();
  if (!forecast.refusal && makes_tensor(step.op)) {
    Storage made = step.op.into ? storage(*step.op.into) : Storage{here};
    const Alias alias = alias_of(step.op, scope_.profile.aliasing);
    if (alias != Alias::never) {
      made = storage(step.in);
      made.repeats |= sharing_of(step.op).arrangement == Arrangement::repeated;
    }
    if (alias == Alias::may) unsettled_.emplace_back(here, made.buffer);
    storage_.resize(std::max(storage_.size(), index_of(step.out) + 1));
    storage_[index_of(step.out)] = made;
    shapes_.add(step, forecast.dims);
  }
  if (!forecast.refusal && writes_cells(step.op)) {
    const std::size_t buffer = storage(target_of(step)).buffer;
    for (const auto& [earlier, its_buffer] : unsettled_) {
      if (its_buffer == buffer) forecasts_[earlier].undecided = true;
    }
    undecided_ +=
        std::erase_if(unsettled_, [&](const auto& entry) { return entry.second == buffer; });
  }
  forecasts_.push_back(std::move(forecast));
}

Scope scope_of(const Declaration& declaration, Int max_cells) {
  return {.profile = declaration.profile,
          .operations = declaration.operations,
          .max_cells = max_cells,
          .empty_mask_items = declaration.language != Language::python,
          .setups = declaration.setups,
          .compiles = declaration.compiles,
          .stand_ins = declaration.stand_ins,
          .destinations = declaration.destinations,
          .max_huge_cells = most_huge_cells,
          .no_huge_cases = declaration.takes_huge_programs
                               ? ""
                               : "the worker does not list from_cycle and sample",
          .widens_limits = declaration.widens_limits};
}

tl::expected<Trial, std::string> admit(Program program, const Scope& given,
                                       std::size_t undecided_limit) {
  const bool is_huge = program.setup.is_huge;
  if (is_huge && !given.no_huge_cases.empty()) return tl::unexpected(given.no_huge_cases);
  const std::optional<Scope> for_huge = is_huge ? std::optional(huge_scope(given)) : std::nullopt;
  const Scope& scope = for_huge ? *for_huge : given;
  if (auto reason = objection_to_values(program, scope)) return tl::unexpected(std::move(*reason));
  Forecaster forecaster(scope, undecided_limit);
  for (const Step& step : program.steps) {
    if (forecaster.shapes().missing_input(step)) {
      return tl::unexpected<std::string>("the profile refuses a tensor that a later step needs");
    }
    if (const char* reason = is_huge ? objection_to_huge(step, forecaster.shapes()) : nullptr)
      return tl::unexpected<std::string>(reason);
    Forecast forecast = forecaster.forecast(step);
    if (auto reason = forecaster.objection(step, forecast))
      return tl::unexpected(std::move(*reason));
    forecaster.add(step, std::move(forecast));
  }
  Trial trial{std::move(program), forecaster.take_forecasts()};
  if (const char* reason = is_huge ? objection_to_huge(trial) : nullptr)
    return tl::unexpected<std::string>(reason);
  if (const char* reason = scope.compiles ? objection_to_compiled(trial) : nullptr)
    return tl::unexpected<std::string>(reason);
  if (const char* reason = objection_to_resize(trial, scope, undecided_limit))
    return tl::unexpected<std::string>(reason);
  return trial;
}

bool moves_every_cell(const Step& step) { return reads_cells(step) || !names_one_cell(step.op); }

Int cells_touched(const Trial& trial) {
  Int cells = 0;
  for (std::size_t k = 0; k < trial.forecasts.size(); ++k) {
    if (moves_every_cell(trial.program.steps[k]) && !trial.forecasts[k].refusal) {
      cells += cell_count(trial.forecasts[k].dims);
    }
  }
  return cells;
}

}  // namespace tensorlaws::detail
