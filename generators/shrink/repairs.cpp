#include "generators/shrink/repairs.hpp"

#include <algorithm>
#include <numeric>

#include <tensorlaws/reference/steps.hpp>

#include "generators/shrink/smaller.hpp"

namespace tensorlaws::detail {
namespace {

void clamp_position(Int& position, Int count) {
  if (count > 0) position = std::clamp(position, -count, count - 1);
}

Int from_front(Int axis, Int rank) { return axis < 0 && axis >= -rank ? axis + rank : axis; }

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
  std::size_t way;
  Int rank = std::ssize(input);

  void operator()(OneOf<op::Filled, op::Inspect, op::ReadFlat, op::Observe, op::WriteFlat,
                        op::Assign, op::Clone, op::Transpose, op::Slice, op::Select, op::Unsqueeze,
                        op::Flip> auto& /*o*/) const {}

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

  Lost operator()(op::Clone& /*o*/) const { return axis; }

  Lost operator()(OneOf<op::Slice, op::Narrow, op::Flip> auto& o) const {
    renumber(o.axis, rank);
    return axis;
  }

  Lost operator()(OneOf<op::Select, op::Squeeze> auto& o) const {
    const Int dropped = from_front(o.axis, rank);
    renumber(o.axis, rank);
    if (dropped == axis) return {};
    return dropped < axis ? axis - 1 : axis;
  }

  Lost operator()(op::Unsqueeze& o) const {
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
};

}  // namespace

void make_valid(Op& op, const Ints& input, std::size_t way) {
  std::visit(Mend{input, way}, op);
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
