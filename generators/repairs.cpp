#include "generators/repairs.hpp"

#include <algorithm>
#include <numeric>

#include <tensorlaws/reference/steps.hpp>

#include "generators/draw.hpp"
#include "generators/smaller.hpp"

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

}  // namespace

void make_valid(Op& op, const Ints& input, std::size_t way) {
  const Int rank = std::ssize(input);
  const auto extent_of = [&](Int axis) { return rank == 0 ? 0 : input[from_front(axis, rank)]; };
  std::visit(
      [&]<class One>(One& o) {
        if constexpr (std::is_same_v<One, op::Unsqueeze>) {
          clamp_position(o.axis, rank + 1);
        } else if constexpr (requires { o.axis; }) {
          clamp_position(o.axis, rank);
        }
        if constexpr (requires { o.at; }) {
          o.at.resize(input.size());
          for (Int k = 0; k < rank; ++k) clamp_position(o.at[k], input[k]);
        }
      },
      op);
  std::visit(Overloaded{
                 [&](op::FromValues& o) {
                   if (auto* recipe = std::get_if<Recipe>(&o.values)) {
                     recipe->count = cell_count(o.dims);
                   } else if (cell_count(o.dims) < count_of(o.values)) {
                     auto& cells = std::get<std::vector<F32>>(o.values);
                     const Int extra = std::ssize(cells) - cell_count(o.dims);
                     const auto first = way == 0 ? cells.end() - extra : cells.begin();
                     cells.erase(first, first + extra);
                   }
                 },
                 [&](op::ReadFlat& o) { clamp_position(o.index, cell_count(input)); },
                 [&](op::WriteFlat& o) { clamp_position(o.index, cell_count(input)); },
                 [&](op::Reshape& o) { o.dims = with_count(o.dims, cell_count(input), way); },
                 [&](op::Permute& o) {
                   for (Int& axis : o.axes) axis = from_front(axis, std::ssize(o.axes));
                   std::erase_if(o.axes, [&](Int axis) { return axis >= rank; });
                   while (std::ssize(o.axes) < rank) o.axes.push_back(std::ssize(o.axes));
                 },
                 [&](op::Transpose& o) {
                   for (Int& axis : o.axes) clamp_position(axis, std::max<Int>(rank, 1));
                 },
                 [&](op::BroadcastTo& o) {
                   while (o.dims.size() < input.size()) o.dims.insert(o.dims.begin(), 1);
                   for (Int back = 1; back <= rank; ++back) {
                     if (input.end()[-back] != 1) o.dims.end()[-back] = input.end()[-back];
                   }
                 },
                 [&](op::Narrow& o) {
                   const Int extent = extent_of(o.axis);
                   const Int start =
                       std::clamp<Int>(o.start < 0 ? o.start + extent : o.start, 0, extent);
                   o.length = std::min(o.length, way == 0 ? extent - start : extent);
                   o.start = std::min(start, extent - std::max<Int>(o.length, 0));
                 },
                 [&](op::Select& o) { clamp_position(o.index, extent_of(o.axis)); },
                 [&](op::Squeeze& o) { o.axis = std::ranges::find(input, 1) - input.begin(); },
                 [](auto&) {},
             },
             op);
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
  using Lost = std::optional<Int>;
  const auto renumber = [&](Int& other, Int count) {
    other = from_front(other, count);
    if (other > axis) --other;
  };
  const auto drop_component = [&](Ints& at) -> Lost {
    if (axis < std::ssize(at)) at = without_entry(at, axis);
    return {};
  };
  const Lost lost =
      std::visit(Overloaded{
                     [&](op::Read& o) { return drop_component(o.at); },
                     [&](op::Write& o) { return drop_component(o.at); },
                     [&](op::Clone&) -> Lost { return axis; },
                     [&](op::Permute& o) -> Lost {
                       for (Int& each : o.axes) each = from_front(each, rank);
                       const Int place = std::ranges::find(o.axes, axis) - o.axes.begin();
                       o.axes = without_axis(o.axes, axis);
                       return place;
                     },
                     [&](op::Transpose& o) -> Lost {
                       const Int a = from_front(o.axes[0], rank);
                       const Int b = from_front(o.axes[1], rank);
                       for (Int& each : o.axes) renumber(each, rank);
                       return axis == a ? b : axis == b ? a : axis;
                     },
                     [&](op::BroadcastTo& o) -> Lost {
                       const Int place = axis + std::ssize(o.dims) - rank;
                       if (place < 0 || place >= std::ssize(o.dims)) return {};
                       o.dims = without_entry(o.dims, place);
                       return place;
                     },
                     [&](op::Unsqueeze& o) -> Lost {
                       const bool before = from_front(o.axis, rank + 1) <= axis;
                       renumber(o.axis, rank + 1);
                       return before ? axis + 1 : axis;
                     },
                     [&]<class One>(One& o) -> Lost {
                       if constexpr (requires { o.axis; }) {
                         constexpr bool drops =
                             std::is_same_v<One, op::Select> || std::is_same_v<One, op::Squeeze>;
                         const Int own = from_front(o.axis, rank);
                         renumber(o.axis, rank);
                         if (drops && own == axis) return {};
                         return drops && own < axis ? axis - 1 : axis;
                       }
                       return {};
                     },
                 },
                 op);
  return lost && *lost >= 0 ? lost : std::nullopt;
}

}  // namespace tensorlaws::detail
