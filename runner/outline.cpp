#include "runner/outline.hpp"

#include <algorithm>
#include <utility>

#include <tensorlaws/reference/steps.hpp>

namespace tensorlaws::detail {
namespace {

bool is_empty(const Ints& dims) { return std::ranges::count(dims, 0) > 0; }

bool is_huge_and_empty(const Ints& dims) {
  return is_empty(dims) && nonzero_product(dims) > Int{1} << 31;
}

const char* objection_to_arguments(const Op& op, const Profile& profile) {
  const char* objection = nullptr;
  for_each_integer(op, [&](std::string_view name, Int integer) {
    if (integer < profile.min_argument || integer > profile.max_argument) {
      objection = "an argument is outside the profile's range";
    } else if (integer >= 0 || name == "length") {
      return;
    } else if (name == "step") {
      if (!profile.negative_steps) objection = "the profile has no negative steps";
    } else if (name == "dims") {
      const bool inferred = integer == -1 && std::holds_alternative<op::Reshape>(op);
      if (inferred && !profile.inferred_extent) objection = "the profile has no inferred extent";
    } else if (!profile.negative_positions) {
      objection = "the profile has no negative positions";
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
  if (!profile.empty_tensors && is_empty(*dims)) return "the profile has no empty tensors";
  if (!forecast.refusal && makes_tensor(step.op) && cell_count(*dims) > scope.max_cells) {
    return "a tensor is past the cell budget";
  }
  return nullptr;
}

}  // namespace

std::optional<Slot> Outliner::missing_input(const Step& step) const {
  const auto missing = [&](Slot slot) {
    return index_of(slot) >= tensors_.size() || !tensors_[index_of(slot)];
  };
  if (role_of(step.op) != Role::source && missing(step.in)) return step.in;
  const auto* assign = std::get_if<op::Assign>(&step.op);
  if (assign && missing(assign->from)) return assign->from;
  return std::nullopt;
}

Forecast Outliner::forecast(const Step& step) const {
  const Ints none;
  const Ints& input = role_of(step.op) == Role::source ? none : made(step.in).dims;
  const auto* assign = std::get_if<op::Assign>(&step.op);
  const Limits& limits = scope_.profile.limits;
  auto dims = dims_after(step.op, input, assign ? made(assign->from).dims : none, limits);

  Forecast forecast;
  if (dims) {
    forecast.dims = std::move(*dims);
    const bool scalar_transpose = input.empty() && std::holds_alternative<op::Transpose>(step.op);
    forecast.may_refuse = limits == no_limits && (scalar_transpose || is_huge_and_empty(input) ||
                                                  is_huge_and_empty(forecast.dims));
    forecast.oversized = forecast.may_refuse && !scalar_transpose;
    return forecast;
  }
  forecast.refusal = dims.error();
  forecast.dims = input;
  const auto* narrow = std::get_if<op::Narrow>(&step.op);
  const Ints* named = requested_dims(step.op);
  const Ints asked = named ? *named : narrow ? Ints{cell_count(input), narrow->length} : none;
  forecast.oversized = nonzero_product(asked) > scope_.max_cells;
  return forecast;
}

std::optional<std::string> Outliner::objection(const Step& step, const Forecast& forecast) const {
  const Profile& profile = scope_.profile;
  if (!scope_.operations[step.op.index()]) {
    return "the adapter has no " + std::string(name_of(step.op));
  }
  if (forecast.refusal && !profile.invalid_requests) return "the profile has no invalid requests";
  if (const char* reason = objection_to_arguments(step.op, profile)) return reason;
  if (const char* reason = objection_to_shape(step, forecast, scope_)) return reason;
  if (role_of(step.op) != Role::change) return std::nullopt;

  const auto* assign = std::get_if<op::Assign>(&step.op);
  if (assign && !profile.overlapping_assign && made(assign->from).family == made(step.in).family) {
    return "the profile has no overlapping assign";
  }
  return indeterminacy(step, forecast);
}

std::optional<std::string> Outliner::indeterminacy(const Step& step,
                                                   const Forecast& forecast) const {
  if (role_of(step.op) != Role::change) return std::nullopt;
  const Made& target = made(step.in);
  if (target.broadcast) return "a write goes through a broadcast view";
  const std::size_t exposed =
      std::ranges::count(unsettled_, target.family, &std::pair<std::size_t, std::size_t>::second);
  if (!forecast.refusal && undecided_ + exposed > undecided_limit_) {
    return "a write follows too many steps that may alias";
  }
  return std::nullopt;
}

void Outliner::add(const Step& step, Forecast forecast) {
  const std::size_t here = outline_.size();
  if (!forecast.refusal && makes_tensor(step.op)) {
    Made tensor{forecast.dims, here};
    const Alias alias = alias_of(step.op, scope_.profile.aliasing);
    if (alias != Alias::never) {
      tensor.family = made(step.in).family;
      tensor.broadcast =
          made(step.in).broadcast || std::holds_alternative<op::BroadcastTo>(step.op);
    }
    if (alias == Alias::may) unsettled_.emplace_back(here, tensor.family);
    tensors_.resize(std::max(tensors_.size(), index_of(step.out) + 1));
    tensors_[index_of(step.out)] = std::move(tensor);
  } else if (!forecast.refusal && role_of(step.op) == Role::change) {
    const std::size_t family = made(step.in).family;
    for (const auto& [earlier, its_family] : unsettled_) {
      if (its_family == family) outline_[earlier].undecided = true;
    }
    undecided_ +=
        std::erase_if(unsettled_, [&](const auto& entry) { return entry.second == family; });
  }
  outline_.push_back(std::move(forecast));
}

tl::expected<Trial, std::string> admit(Program program, const Scope& scope,
                                       std::size_t undecided_limit) {
  Outliner outliner(scope, undecided_limit);
  for (const Step& step : program.steps) {
    if (outliner.missing_input(step)) {
      return tl::unexpected<std::string>("the profile refuses a tensor that a later step needs");
    }
    Forecast forecast = outliner.forecast(step);
    if (auto reason = outliner.objection(step, forecast)) return tl::unexpected(std::move(*reason));
    outliner.add(step, std::move(forecast));
  }
  return Trial{std::move(program), std::move(outliner).outline()};
}

bool moves_every_cell(const Step& step) {
  return makes_tensor(step.op) || reads_cells(step) || std::holds_alternative<op::Assign>(step.op);
}

Int cells_touched(const Trial& trial) {
  Int cells = 0;
  for (std::size_t k = 0; k < trial.outline.size(); ++k) {
    if (moves_every_cell(trial.program.steps[k]) && !trial.outline[k].refusal) {
      cells += cell_count(trial.outline[k].dims);
    }
  }
  return cells;
}

}  // namespace tensorlaws::detail
