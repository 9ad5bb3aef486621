#include "runner/model/disputed_requests.hpp"

#include <algorithm>

#include <tensorlaws/reference/steps.hpp>

namespace tensorlaws::detail {
namespace {

constexpr const char* would_broadcast =
    "libraries differ on inputs that fit once they are broadcast";

/// Whether the shapes broadcast, with the extents at `spared` axes from the end left out.
bool broadcast_together(const std::vector<Ints>& shapes, std::optional<Int> spared = {}) {
  Ints common;
  for (const Ints& dims : shapes) {
    common.resize(std::max(common.size(), dims.size()), 1);
    for (Int back = 0; back < std::ssize(dims); ++back) {
      const Int extent = dims.rbegin()[back];
      if (back == spared || extent == 1) continue;
      if (common[back] != 1 && common[back] != extent) return false;
      common[back] = extent;
    }
  }
  return true;
}

bool is_smaller_or_broadcasts(const Ints& index, const Ints& input, Int axis) {
  for (Int k = 0; k < std::ssize(input); ++k) {
    const bool is_the_axis = k == axis || k == axis + std::ssize(input);
    if (!is_the_axis && index[k] > input[k] && input[k] != 1 && index[k] != 1) return false;
  }
  return true;
}

/// NumPy then moves the axis of the list to the front.
bool separates_an_integer_from_a_list(const Subscript& items) {
  const auto is_advanced = [](const SubscriptItem& one) {
    return picks_positions(one) || std::holds_alternative<Int>(one);
  };
  const auto gap =
      std::find_if_not(std::ranges::find_if(items, is_advanced), items.end(), is_advanced);
  return std::ranges::any_of(items, picks_positions) && std::any_of(gap, items.end(), is_advanced);
}

/// Whether a request that is refused for an entry would have an empty result.
bool picks_from_nothing(Op op, const Ints& input) {
  if (auto* select = std::get_if<op::IndexSelect>(&op)) {
    select->indices.clear();
  } else if (Subscript* items = items_of(op)) {
    for (SubscriptItem& one : *items) {
      if (auto* list = std::get_if<item::List>(&one)) list->indices.clear();
    }
    op = op::Subscript{std::move(*items)};
  } else {
    return false;
  }
  // The emptied list accounts for one zero.
  const auto dims = dims_after(op, input, no_limits);
  return dims && std::ranges::count(*dims, 0) > 1;
}

const char* dispute_over_shapes(const Op& op, const std::vector<Ints>& inputs) {
  const Ints& input = inputs.front();
  if (const auto* concat = std::get_if<op::Concat>(&op)) {
    if (std::ranges::count(inputs, Ints{0}) > 0)
      return "libraries differ on a concat with a [0] of another rank";
    const Int back = concat->axis < 0 ? -1 - concat->axis : std::ssize(input) - 1 - concat->axis;
    return broadcast_together(inputs, back) ? would_broadcast : nullptr;
  }
  if (const auto* replace = std::get_if<op::Replace>(&op)) {
    const Ints place = dims_after(op::Subscript{replace->items}, input, no_limits).value();
    return broadcast_together({place, inputs[1]}) ? would_broadcast : nullptr;
  }
  return broadcast_together(inputs) ? would_broadcast : nullptr;
}

const char* dispute_over_refusal(const Op& op, const std::vector<Ints>& inputs, Error refusal) {
  const Ints& input = inputs.front();
  std::optional<Int> axis;
  for_each_field_of_type<Int>(op, [&](const Field& field, Int integer) {
    if (field.role == FieldRole::axis) axis = integer;
  });
  const Subscript* items = items_of(op);

  switch (refusal) {
    case Error::shape_mismatch:
      return dispute_over_shapes(op, inputs);
    case Error::index_shape_mismatch:
      return axis && is_smaller_or_broadcasts(inputs.size() > 1 ? inputs[1] : *requested_dims(op),
                                              input, *axis)
                 ? "libraries differ on an index that is smaller off its axis, or would broadcast"
                 : nullptr;
    case Error::axis_out_of_bounds:
      if (input.empty() && axis && (*axis == 0 || *axis == -1))
        return "libraries differ on axis 0 or -1 of a scalar";
      return std::holds_alternative<op::Concat>(op) && input == Ints{0}
                 ? dispute_over_shapes(op::Concat{}, inputs)
                 : nullptr;
    case Error::axes_length_mismatch:
      return std::holds_alternative<op::Tile>(op)
                 ? "libraries differ on a tile with too few or too many counts"
                 : nullptr;
    case Error::negative_extent:
      return std::holds_alternative<op::Pad>(op) ? "libraries differ on a negative width in a pad"
                                                 : nullptr;
    case Error::out_of_range:
      return picks_from_nothing(op, input)
                 ? "libraries differ on an entry out of range when the result is empty"
                 : nullptr;
    case Error::duplicate_index:
      return "libraries differ on two cells that go to one place";
    case Error::bad_subscript:
      return items && std::ranges::count_if(*items, picks_positions) > 1
                 ? "libraries differ on two lists in a subscript"
                 : nullptr;
    default:
      return nullptr;
  }
}

bool is_a_tensor(const PickItem& one) {
  const Ints* dims = dims_of(one);
  if (!dims) return true;
  const auto* index = std::get_if<item::IndexTensor>(&one);
  const Int count =
      index ? std::ssize(index->indices) : std::ssize(std::get<item::MaskTensor>(one).mask);
  return std::ranges::none_of(*dims, [](Int extent) { return extent < 0; }) &&
         cell_count(*dims) == count;
}

const char* dispute_over_refused_pick(PickItems items, const std::vector<Ints>& inputs,
                                      Error refusal) {
  if (!std::ranges::all_of(items, is_a_tensor)) return "no library can make such an index or mask";
  if (refusal == Error::duplicate_index)
    return "libraries differ on two cells that go to one place";
  bool is_empty = cell_count(inputs.front()) == 0;
  for (PickItem& one : items) {
    is_empty |= dims_of(one) != nullptr && cell_count(*dims_of(one)) == 0;
    if (auto* index = std::get_if<item::IndexTensor>(&one)) std::ranges::fill(index->indices, 0);
  }
  const auto picked = dims_after(op::Pick{std::move(items)}, inputs.front(), no_limits);
  if (is_empty || (picked && cell_count(*picked) == 0))
    return "libraries differ on what they check when no cell is picked";
  if (refusal != Error::shape_mismatch) return nullptr;
  Ints source = inputs.back();
  while (!source.empty() && source.front() == 1) source.erase(source.begin());
  return dims_after(op::BroadcastTo{picked.value()}, source, no_limits)
             ? "libraries differ on a source with more leading unit axes"
             : nullptr;
}

const char* dispute_over_pick(const Op& op, const PickItems& items, const std::vector<Ints>& inputs,
                              const Forecast& forecast) {
  const auto is_scalar_mask = [](const PickItem& one) {
    return std::holds_alternative<item::MaskTensor>(one) && !has_axes(one);
  };
  if (std::ranges::any_of(items, is_scalar_mask)) return "libraries differ on a mask of rank 0";
  if (an_idle_ellipsis_moves_the_indices(items, inputs.front().size()))
    return "libraries differ on an ellipsis for no axis between two indices";
  if (std::holds_alternative<op::Pick>(op) && std::ranges::none_of(items, has_axes))
    return "libraries make a view of a pick with no index or mask";
  return forecast.refusal ? dispute_over_refused_pick(items, inputs, *forecast.refusal) : nullptr;
}

}  // namespace

bool is_wide_pad(const op::Pad& pad, const Ints& input) {
  if (pad.mode != PadMode::reflect && pad.mode != PadMode::wrap) return false;
  for (std::size_t k = 0; k < input.size(); ++k) {
    const Int most = std::max<Int>(input[k] - (pad.mode == PadMode::reflect ? 1 : 0), 0);
    if (std::max(pad.before[k], pad.after[k]) > most) return true;
  }
  return false;
}

const char* dispute_over(const Op& op, const std::vector<Ints>& inputs, const Forecast& forecast,
                         const Profile& profile) {
  if (profile.error_codes) return nullptr;
  if (op.into && forecast.refusal)
    return "libraries differ on what a refusal does to a destination";
  if (!move_operations()[op.index()]) return nullptr;
  if (const PickItems* items = pick_items_of(op))
    return dispute_over_pick(op, *items, inputs, forecast);
  if (std::holds_alternative<op::Triangle>(op) && inputs.front().size() == 1)
    return "libraries differ on the triangle of a vector";
  if (const Subscript* items = items_of(op); items && separates_an_integer_from_a_list(*items))
    return "libraries differ on an integer item that stands apart from a list or a mask";
  if (forecast.refusal) return dispute_over_refusal(op, inputs, *forecast.refusal);
  const auto* pad = std::get_if<op::Pad>(&op);
  return pad && profile.wide_pads == false && is_wide_pad(*pad, inputs.front())
             ? "the profile has no wide pads"
             : nullptr;
}

}  // namespace tensorlaws::detail
