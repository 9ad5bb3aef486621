#include "generators/shrink/repairs.hpp"

#include <algorithm>
#include <numeric>

#include <tensorlaws/reference/steps.hpp>

#include "generators/draw/draw.hpp"
#include "generators/shrink/fitted_lists.hpp"
#include "generators/shrink/pick_edits.hpp"
#include "generators/shrink/smaller.hpp"

namespace tensorlaws::detail {
namespace {

/// `dims` with `count` cells: each extent keeps what it can, and one takes the rest.
Ints with_count(Ints dims, Int count, std::size_t way) {
  if (dims.empty() || count == 0) return {count};
  const std::size_t taker = way == 0 ? std::ranges::max_element(dims) - dims.begin()
                                     : (dims.size() - way % dims.size()) % dims.size();
  for (std::size_t k = 0; k < dims.size(); ++k) {
    if (k == taker) continue;
    dims[k] = std::gcd(std::max<Int>(dims[k], 1), count);
    count /= dims[k];
  }
  dims[taker] = count;
  return dims;
}

std::uint64_t wrapped_product(const Ints& dims) {
  return std::accumulate(dims.begin(), dims.end(), std::uint64_t{1}, std::multiplies<>());
}

/// Mends what clamping a request's axes and positions to its input does not.
struct Mend {
  const Ints& input;
  const Ints& last_input;
  const Ints& listed_was;
  std::size_t way;
  Int rank = std::ssize(input);

  void operator()(OneOf<op::Filled, op::Inspect, op::ReadFlat, op::Observe, op::WriteFlat,
                        op::Assign, op::Clone, op::Transpose, op::Slice, op::Select, op::Unsqueeze,
                        op::Flip, op::IndexSelect, op::Concat, op::Stack, op::Roll, op::Pointwise,
                        op::Triangle, op::Exchange> auto& /*o*/) const {}

  void operator()(op::FromValues& o) const {
    if (auto* recipe = std::get_if<Recipe>(&o.values)) {
      recipe->count = cell_count(o.dims);
    } else if (cell_count(o.dims) < count_of(o.values)) {
      auto& cells = std::get<std::vector<F32>>(o.values);
      const Int extra = std::ssize(cells) - cell_count(o.dims);
      const auto first = way == 0 ? cells.end() - extra : cells.begin();
      cells.erase(first, first + extra);
    }
  }

  void operator()(OneOf<op::Read, op::Write> auto& o) const { o.at.resize(input.size()); }

  void operator()(op::Reshape& o) const { o.dims = with_count(o.dims, cell_count(input), way); }

  void operator()(op::Permute& o) const {
    for (Int& axis : o.axes) axis = from_front(axis, std::ssize(o.axes));
    std::erase_if(o.axes, [&](Int axis) { return axis >= rank; });
    while (std::ssize(o.axes) < rank) o.axes.push_back(std::ssize(o.axes));
  }

  void operator()(op::BroadcastTo& o) const {
    while (o.dims.size() < input.size()) o.dims.insert(o.dims.begin(), 1);
    for (Int back = 1; back <= rank; ++back) {
      if (input.end()[-back] != 1) o.dims.end()[-back] = input.end()[-back];
    }
  }

  void operator()(op::Narrow& o) const {
    const Int extent = extent_of(o.axis);
    const Int start = std::clamp<Int>(o.start < 0 ? o.start + extent : o.start, 0, extent);
    o.length = std::min(o.length, way == 0 ? extent - start : extent);
    o.start = std::min(start, extent - std::max<Int>(o.length, 0));
  }

  void operator()(op::Squeeze& o) const { o.axis = std::ranges::find(input, 1) - input.begin(); }

  void operator()(op::Gather& o) const {
    o.dims = fitting_shape(o, input, o.dims);
    crop(o.indices, listed_was, o.dims, way);
  }

  void operator()(op::Scatter& o) const {
    const Int extent = extent_of(o.axis);
    if (rank == 0 || last_input != fitting_shape(o, input, last_input)) return;
    crop(o.indices, listed_was, last_input, way);
    if (std::ssize(o.indices) != cell_count(last_input) || o.indices.empty()) return;
    const std::size_t k = from_front(o.axis, rank);
    const Int stride = stride_of(last_input, k);
    const Int count = last_input[k];
    for (Int line = 0; line < std::ssize(o.indices) / count; ++line)
      make_distinct(o.indices, line / stride * stride * count + line % stride, stride, count,
                    extent);
  }

  template <OneOf<op::Subscript, op::Replace> One>
  void operator()(One& o) const {
    while (std::ranges::count_if(o.items, takes_an_axis) > rank) o.items.pop_back();
    const Ints axes = axes_of(o.items, rank);
    for (std::size_t k = 0; k < axes.size(); ++k) {
      if (auto* masked = std::get_if<item::Masked>(&o.items[k]))
        crop(masked->mask, {std::ssize(masked->mask)}, {input[axes[k]]}, way);
      auto* list = std::get_if<item::List>(&o.items[k]);
      if (!list || std::is_same_v<One, op::Subscript>) continue;
      list->indices.resize(std::min(std::ssize(list->indices), input[axes[k]]));
      make_distinct(list->indices, 0, 1, std::ssize(list->indices), input[axes[k]]);
    }
  }

  template <OneOf<op::Pick, op::Put, op::PutCopy> One>
  void operator()(One& o) const {
    mend_pick(o.items, input, !std::is_same_v<One, op::Pick>, way);
  }

  /// The last pieces go, or for another `way` all get shorter first.
  void operator()(op::Split& o) const {
    Int left = extent_of(o.axis);
    Ints sizes;
    for (auto size = o.sizes.begin(); size != o.sizes.end() && (left > 0 || sizes.empty());
         ++size) {
      const Int reserved =
          way == 0 ? 0 : std::min<Int>(o.sizes.end() - size - 1, std::max<Int>(left - 1, 0));
      left -= sizes.emplace_back(std::clamp<Int>(*size, 0, left - reserved));
    }
    if (sizes.empty()) sizes.push_back(0);
    sizes.back() += left;
    o.sizes = std::move(sizes);
  }

  void operator()(op::Pad& o) const {
    o.before.resize(input.size());
    o.after.resize(input.size());
    for (std::size_t k = 0; k < input.size(); ++k) {
      if (input[k] == 0 && o.mode != PadMode::constant) o.before[k] = o.after[k] = 0;
    }
  }

  void operator()(op::Tile& o) const { o.counts.resize(input.size(), 1); }

  void operator()(op::Repeat& o) const {
    const Int extent = extent_of(o.axis);
    if (o.counts.size() != 1) crop(o.counts, {std::ssize(o.counts)}, {extent}, way);
  }

  void operator()(op::Where& o) const { crop(o.mask, listed_was, input, way); }

  Int extent_of(Int& axis) const {
    clamp_position(axis, rank);
    return rank == 0 ? 0 : input[from_front(axis, rank)];
  }
};

/// Rewrites a request for an input of `rank` axes that lost `axis`. Gives the one its result loses.
struct Forget {
  using Lost = std::optional<Int>;

  Int axis;
  Int rank;

  void renumber(Int& other, Int count) const {
    other = from_front(other, count);
    if (other > axis) --other;
  }

  Lost operator()(OneOf<op::Filled, op::FromValues, op::Inspect, op::ReadFlat, op::Observe,
                        op::WriteFlat, op::Assign, op::Reshape> auto& /*o*/) const {
    return {};
  }

  Lost operator()(OneOf<op::Read, op::Write> auto& o) const {
    if (axis < std::ssize(o.at)) o.at = without_entry(o.at, axis);
    return {};
  }

  Lost operator()(
      OneOf<op::Clone, op::Where, op::Pointwise, op::Triangle, op::Exchange> auto& /*o*/) const {
    return axis;
  }

  Lost operator()(OneOf<op::Slice, op::Narrow, op::Flip, op::IndexSelect, op::Scatter, op::Split,
                        op::Concat, op::Repeat, op::Roll> auto& o) const {
    renumber(o.axis, rank);
    return axis;
  }

  Lost operator()(OneOf<op::Select, op::Squeeze> auto& o) const {
    const Int dropped = from_front(o.axis, rank);
    renumber(o.axis, rank);
    if (dropped == axis) return {};
    return dropped < axis ? axis - 1 : axis;
  }

  Lost operator()(OneOf<op::Unsqueeze, op::Stack> auto& o) const {
    const bool before = from_front(o.axis, rank + 1) <= axis;
    renumber(o.axis, rank + 1);
    return before ? axis + 1 : axis;
  }

  Lost operator()(op::Permute& o) const {
    for (Int& each : o.axes) each = from_front(each, rank);
    const Int place = std::ranges::find(o.axes, axis) - o.axes.begin();
    o.axes = without_axis(o.axes, axis);
    return place;
  }

  Lost operator()(op::Transpose& o) const {
    const Int a = from_front(o.axes[0], rank);
    const Int b = from_front(o.axes[1], rank);
    for (Int& each : o.axes) renumber(each, rank);
    return axis == a ? b : axis == b ? a : axis;
  }

  Lost operator()(op::BroadcastTo& o) const {
    const Int place = axis + std::ssize(o.dims) - rank;
    if (place < 0 || place >= std::ssize(o.dims)) return {};
    o.dims = without_entry(o.dims, place);
    return place;
  }

  void drop_entry(Ints& list) const {
    if (axis < std::ssize(list)) list = without_entry(list, axis);
  }

  Lost operator()(op::Gather& o) const {
    renumber(o.axis, rank);
    drop_entry(o.dims);
    return axis;
  }

  Lost operator()(op::Pad& o) const {
    drop_entry(o.before);
    drop_entry(o.after);
    return axis;
  }

  Lost operator()(op::Tile& o) const {
    drop_entry(o.counts);
    return axis;
  }

  Lost operator()(op::Subscript& o) const { return drop_item(o.items); }

  Lost operator()(op::Replace& o) const {
    drop_item(o.items);
    return axis;
  }

  template <OneOf<op::Pick, op::Put, op::PutCopy> One>
  Lost operator()(One& o) const {
    forget_axis_in_pick(o.items, axis, rank);
    return std::is_same_v<One, op::PutCopy> ? axis : Lost();
  }

  Lost drop_item(Subscript& items) const {
    const Ints axes = axes_of(items, rank);
    Int place = axis;
    for (std::size_t k = 0; k < items.size() && axes[k] <= axis; ++k) {
      const bool is_integer = std::holds_alternative<Int>(items[k]);
      if (axes[k] == axis && takes_an_axis(items[k])) {
        items.erase(items.begin() + static_cast<std::ptrdiff_t>(k));
        return is_integer ? Lost() : place;
      }
      place += is_integer ? -1 : std::holds_alternative<item::NewAxis>(items[k]) ? 1 : 0;
    }
    return place;
  }
};

}  // namespace

Ints listed_shape(const Op& op, const std::vector<Ints>& inputs) {
  if (const Ints* dims = requested_dims(op)) return *dims;
  return inputs.back();
}

Ints fitting_shape(const Op& op, const Ints& first, const Ints& other) {
  if (const auto* replace = std::get_if<op::Replace>(&op))
    return dims_after(op::Subscript{replace->items}, first, no_limits).value_or(other);
  if (const PickItems* items = pick_items_of(op))
    return fitting_source(dims_after(op::Pick{*items}, first, no_limits).value_or(other), other);
  // An input may have an extent of its own along an axis that the operation names.
  std::optional<std::size_t> free;
  for_each_field_of_type<Int>(op, [&](const Field& field, Int axis) {
    if (field.role == FieldRole::axis) free = axis_among(axis, first.size());
  });
  if (!free) return first;
  const Int extent =
      other.size() == first.size()
          ? other[*free]
          : std::max<Int>(cell_count(other) / std::max<Int>(cells_across(first, *free), 1), 1);
  return with_extent(
      first, *free,
      std::holds_alternative<op::Scatter>(op) ? std::min(extent, first[*free]) : extent);
}

void make_valid(Op& op, const std::vector<Ints>& inputs, const Ints& listed_was, std::size_t way) {
  const Ints input = inputs.empty() ? Ints{} : inputs.front();
  std::visit(Mend{input, inputs.empty() ? input : inputs.back(), listed_was, way}, op);
  // A window is mended as a whole, and an empty one may start just past the end.
  if (std::holds_alternative<op::Narrow>(op)) return;
  for_each_position(op, input, [](const Field& field, Int& position, Int count) {
    if (field.role != FieldRole::bound) clamp_position(position, count);
  });
}

void keep_invalid(Op& op, const Ints& input_was, const Ints& input) {
  const Int was = cell_count(input_was);
  const Int count = cell_count(input);
  auto* reshape = std::get_if<op::Reshape>(&op);
  if (!reshape || was == count) return;
  // The factors of 2^64 + 1 and of 2^32 + 1 make any count wrap to itself.
  const std::uint64_t excess = wrapped_product(reshape->dims) - was;
  if (excess == 0) {
    reshape->dims = {count, 274'177, 67'280'421'310'721};
  } else if (excess << 32 == 0) {
    reshape->dims = {count, 641, 6'700'417};
  } else {
    reshape->dims = {static_cast<Int>(count + excess)};
  }
}

std::optional<Int> forget_axis(Op& op, Int axis, Int rank) {
  const std::optional<Int> lost = std::visit(Forget{axis, rank}, op);
  return lost && *lost >= 0 ? lost : std::nullopt;
}

}  // namespace tensorlaws::detail
