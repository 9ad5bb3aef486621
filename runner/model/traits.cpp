#include "runner/model/traits.hpp"

#include <algorithm>

#include <tensorlaws/core/special_values.hpp>

#include "runner/model/disputed_requests.hpp"
#include "runner/model/huge.hpp"

namespace tensorlaws::detail {
namespace {

/// Beside the largest `int16`, the least of the edges that the generators aim at.
constexpr Int least_extreme = 32'760;

ShapeWalker shapes_before(const Trial& trial, std::size_t step) {
  ShapeWalker shapes(no_limits);
  for (std::size_t k = 0; k < step; ++k) {
    if (!trial.forecasts[k].refusal) shapes.add(trial.program.steps[k], trial.forecasts[k].dims);
  }
  return shapes;
}

/// The inputs, and the result if there is one.
std::vector<Ints> shapes_of(const Op& op, const Forecast& forecast, std::vector<Ints> inputs) {
  // To put a scalar is nothing unusual.
  if (pick_items_of(op) && inputs.size() == 2 && inputs.back().empty()) inputs.pop_back();
  if (!forecast.refusal) inputs.push_back(forecast.dims);
  return inputs;
}

bool has_extreme_argument(const Op& op, const std::vector<Ints>& shapes) {
  Int reach = least_extreme;
  for (const Ints& dims : shapes)
    reach = std::max(reach, std::min(cell_count(dims), Int{1} << 40) + 16);
  bool extreme = false;
  for_each_integer(
      op, [&](const Field&, Int integer) { extreme |= integer > reach || integer < -reach; });
  return extreme;
}

/// A trait for each position that lies outside its axis, by the name of its field.
Traits stray_positions(Op op, const std::vector<Ints>& inputs) {
  Traits traits;
  if (inputs.empty()) return traits;
  for_each_position(op, inputs.front(), [&](const Field& field, Int position, Int count) {
    if (quantity_of(field) != Quantity::position) return;
    if (position < -count) traits.insert(std::string(field.name) + " before the front");
    if (position > count) traits.insert(std::string(field.name) + " past the end");
  });
  return traits;
}

void add_signs(const Op& op, Traits& traits) {
  for_each_integer(op, [&](const Field& field, Int integer) {
    const Quantity quantity = quantity_of(field);
    if (quantity == Quantity::step && (integer > 1 || integer < -1)) traits.insert("long step");
    if (field.role == FieldRole::counts && integer == 0) traits.insert("zero count");
    if (integer >= 0) return;
    if (quantity == Quantity::step) traits.insert("backward step");
    if (quantity == Quantity::axis) traits.insert("negative axis");
    if (quantity == Quantity::position) traits.insert("negative position");
    if (field.role == FieldRole::shift) traits.insert("negative shift");
    if (field.role == FieldRole::target && integer == -1) traits.insert("inferred extent");
  });
}

void add_indices(const Op& op, const PickItems& items, const std::vector<Ints>& inputs,
                 Traits& traits) {
  const auto add_layout = [&](IndexLayout layout) {
    if (layout != IndexLayout::dense)
      traits.insert({"strided index", std::string(name_of(layout)) + " index"});
  };
  for (const PickItem& one : items) {
    if (const auto* mask = std::get_if<item::MaskTensor>(&one)) add_layout(mask->layout);
    if (const auto* index = std::get_if<item::IndexTensor>(&one)) {
      add_layout(index->layout);
      if (index->type != IndexType::i64)
        traits.insert({"narrow index", std::string(name_of(index->type)) + " index"});
    }
    if (const Ints* dims = dims_of(one); dims && dims->size() != 1)
      traits.insert(dims->empty() ? "index of rank 0" : "index above rank 1");
  }
  if (std::ranges::count_if(items, has_axes) > 1) traits.insert("several indices");
  if (integers_move_the_indices(items, inputs.front().size())) traits.insert("integer as an index");
  if (std::holds_alternative<op::Pick>(op)) return;
  if (inputs.back().empty()) traits.insert("scalar source");
  if (dims_after(op::Pick{items}, inputs.front(), no_limits) != inputs.back())
    traits.insert("broadcast source");
}

void add_forms(const Op& op, const std::vector<Ints>& inputs, Traits& traits) {
  const auto add_items = [&](const auto& items, const char* listed) {
    const std::array names{"integer", "slice", listed, "mask", "new axis", "ellipsis"};
    for (const auto& one : items) traits.insert(std::string(names.at(one.index())) + " item");
  };
  if (const Subscript* items = items_of(op)) add_items(*items, "list");
  if (const PickItems* items = pick_items_of(op)) {
    add_items(*items, "index");
    add_indices(op, *items, inputs, traits);
  }
  if (op.into) traits.insert("destination");
  for_each_field_of_type<PadMode>(op, [&](const Field&, PadMode mode) {
    if (mode != PadMode::constant) traits.insert("mode " + std::string(name_of(mode)));
  });
}

void add_sizes(const Ints& dims, Traits& traits) {
  if (dims.empty()) traits.insert("rank 0");
  if (dims.size() > 4) traits.insert("rank above 4");
  if (cell_count(dims) == 0) return;
  if (is_past_a_tile(dims)) traits.insert("past a tile");
  if (cell_count(dims) > 65'536) traits.insert("past 2^16");
  if (std::ranges::any_of(dims, [](Int extent) { return extent > 255; }))
    traits.insert("long axis");
}

/// How the cells of the tensor in `slot` may lie, from the views that lead to it before `step`.
/// Gives the step that made those cells.
std::size_t add_layout(const Trial& trial, std::size_t step, Slot slot, const Aliasing& aliasing,
                       Traits& traits) {
  for (std::size_t k = step; k-- > 0;) {
    const Step& maker = trial.program.steps[k];
    if (!makes_tensor(maker.op) || maker.out != slot || trial.forecasts[k].refusal) continue;
    if (maker.op.into) {
      slot = *maker.op.into;
      continue;
    }
    if (alias_of(maker.op, aliasing) == Alias::never) return k;
    const Arrangement arrangement = sharing_of(maker.op).arrangement;
    if (arrangement != Arrangement::in_order) traits.insert("strided operand");
    if (arrangement == Arrangement::repeated) traits.insert("broadcast operand");
    Traits signs;
    add_signs(maker.op, signs);
    if (signs.contains("backward step") || std::holds_alternative<op::Flip>(maker.op))
      traits.insert("reversed operand");
    slot = maker.in;
  }
  return step;
}

/// A compiler's defect lies in what it makes of several steps, so those that lead to `step` count.
void add_compilation(const Trial& trial, std::size_t step, Traits& traits) {
  const std::vector<Step>& steps = trial.program.steps;
  std::set<Slot> operands;
  for (std::size_t k = step + 1; k-- > 0;) {
    if (k < step && !(makes_tensor(steps[k].op) && operands.contains(steps[k].out))) continue;
    for_each_input(steps[k], [&](Slot slot) { operands.insert(slot); });
    if (steps[k].constant) traits.insert("constant");
    if (k < step && role_of(steps[k].op) == Role::layout)
      traits.insert("after " + std::string(name_of(steps[k].op)));
  }
  if (trial.program.setup.calls > 1) traits.insert("second call");
  if (trial.program.setup.resize) traits.insert("changing shapes");
}

}  // namespace

std::vector<Ints> inputs_of(const Trial& trial, std::size_t step) {
  return shapes_before(trial, step).inputs(trial.program.steps[step]);
}

Traits huge_traits_of(const Trial& trial, bool with_lesser) {
  constexpr int least_exponent = 21;
  Traits traits;
  if (!trial.program.setup.is_huge) return traits;
  const auto add = [&](const std::string& lead, Int size) {
    for (int k = least_exponent; size >> k > 0; ++k) {
      if (with_lesser || size >> k == 1) traits.insert(lead + std::to_string(k) + " cells");
    }
  };
  Int longest = 0;
  for (const Forecast& forecast : trial.forecasts) {
    for (const Int extent : forecast.dims) longest = std::max(longest, extent);
  }
  add("at least 2^", largest_tensor(trial));
  // Beside short axes, one that is long tells no more than the count.
  if (with_lesser || 2 * longest > largest_tensor(trial)) add("an axis of at least 2^", longest);
  return traits;
}

bool is_of_the_setup(const std::string& trait) {
  return trait.starts_with("type ") || trait.starts_with("option ");
}

bool is_past_a_tile(const Ints& dims) {
  const auto past = [&](Int edge) {
    return std::ranges::count_if(dims, [&](Int extent) { return extent > edge; });
  };
  return past(8) > 1 || past(64) > 0;
}

std::string trait_of(Dtype dtype) { return "type " + std::string(name_of(dtype)); }

std::string trait_of(const Choice& choice) {
  const std::string& value = choice.value;
  return "option " + choice.name + '=' +
         (value.starts_with('"') ? value.substr(1, value.size() - 2) : value);
}

Traits traits_of(const Setup& setup) {
  Traits traits;
  if (setup.dtype() != Dtype::f32) traits.insert(trait_of(setup.dtype()));
  for (const Choice& choice : setup.options) {
    if (!choice.is_plainest) traits.insert(trait_of(choice));
  }
  return traits;
}

bool has_all(const Traits& held, const Traits& wanted) {
  const auto joined = [](const std::string& trait) { return " or " + trait + " or "; };
  return std::ranges::all_of(wanted, [&](const std::string& any) {
    if (any.find(" or ") == std::string::npos) return held.contains(any);
    return std::ranges::any_of(held, [&](const std::string& one) {
      return joined(any).find(joined(one)) != std::string::npos;
    });
  });
}

RequestKind request_kind_of(const Step& step, const Forecast& forecast,
                            const std::vector<Ints>& inputs) {
  const std::vector<Ints> shapes = shapes_of(step.op, forecast, inputs);
  const auto any_shape = [&](auto holds) { return std::ranges::any_of(shapes, holds); };
  if (has_extreme_argument(step.op, shapes) || any_shape([](const Ints& dims) {
        return cell_count(dims) == 0 && nonzero_product(dims) > Int{1} << 31;
      }))
    return RequestKind::extreme;
  if (forecast.refusal) return RequestKind::invalid;
  if (any_shape([](const Ints& dims) { return dims.empty() || cell_count(dims) == 0; }))
    return RequestKind::edge;
  return stray_positions(step.op, inputs).empty() ? RequestKind::everyday : RequestKind::edge;
}

RequestKind request_kind_of(const Trial& trial, std::size_t step) {
  return request_kind_of(trial.program.steps[step], trial.forecasts[step], inputs_of(trial, step));
}

RequestKind request_kind_of(const Trial& trial) {
  RequestKind greatest = RequestKind::everyday;
  ShapeWalker shapes(no_limits);
  for (std::size_t k = 0; k < trial.forecasts.size(); ++k) {
    const Step& step = trial.program.steps[k];
    greatest = std::max(greatest, request_kind_of(step, trial.forecasts[k], shapes.inputs(step)));
    if (!trial.forecasts[k].refusal) shapes.add(step, trial.forecasts[k].dims);
  }
  return greatest;
}

Traits traits_of(const Trial& trial, std::size_t step, const Profile& profile) {
  const Step& one = trial.program.steps[step];
  const Forecast& forecast = trial.forecasts[step];
  const std::vector<Ints> inputs = inputs_of(trial, step);
  const std::vector<Ints> shapes = shapes_of(one.op, forecast, inputs);

  Traits traits = stray_positions(one.op, inputs);
  add_signs(one.op, traits);
  add_forms(one.op, inputs, traits);
  traits.merge(traits_of(trial.program.setup));
  if (trial.program.setup.calls > 0) add_compilation(trial, step, traits);
  if (const auto* pad = std::get_if<op::Pad>(&one.op);
      pad && !forecast.refusal && is_wide_pad(*pad, inputs.front()))
    traits.insert("wide pad");
  if (inputs.size() > 2) traits.insert("more than 2 inputs");
  if (has_extreme_argument(one.op, shapes)) traits.insert("extreme argument");
  traits.merge(huge_traits_of(trial, false));
  for (const Ints& dims : shapes) add_sizes(dims, traits);
  for (const Ints& dims : inputs) {
    if (cell_count(dims) == 0) traits.insert("empty operand");
  }
  if (!forecast.refusal && cell_count(forecast.dims) == 0) traits.insert("empty result");
  std::set<std::size_t> buffers;
  for_each_input(one, [&](Slot slot) {
    buffers.insert(add_layout(trial, step, slot, profile.aliasing, traits));
  });
  if (writes_cells(one.op) && buffers.size() < inputs.size() + (one.op.into ? 1 : 0))
    traits.insert("overlapping operands");
  for (std::size_t k = 0; k <= step; ++k) {
    if (specials_in(trial.program.steps[k].op, trial.program.setup.encoding) != 0)
      traits.insert("special values");
  }
  return traits;
}

}  // namespace tensorlaws::detail
