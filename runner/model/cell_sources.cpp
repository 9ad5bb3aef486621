#include "runner/model/cell_sources.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <stdexcept>

#include <tensorlaws/reference/steps.hpp>

namespace tensorlaws::detail {
namespace {

namespace maps = reference::maps;

std::uint32_t number_of(Int first, const Ints& dims, const Ints& at) {
  Int index = 0;
  for (std::size_t k = 0; k < dims.size(); ++k) {
    if (at[k] < 0 || at[k] >= dims[k])
      throw std::logic_error("a map names a cell outside its input");
    index = index * dims[k] + at[k];
  }
  return static_cast<std::uint32_t>(first + index);
}

/// Most operations treat each axis by itself. The slices of a result along such an axis all read
/// what the first does, each at some distance. Gives the first axis from which that holds.
std::size_t first_axis_apart(const Op& op, std::size_t rank) {
  const auto by_items = [&](const PickItems& items) {
    const auto ties_axes = [](const PickItem& one) {
      const auto* index = std::get_if<item::IndexTensor>(&one);
      return index && std::ranges::count(index->dims, 1) + 1 < std::ssize(index->dims);
    };
    return std::ranges::any_of(items, ties_axes) ? rank : 0;
  };
  const Overloaded first{
      [](const OneOf<op::Permute, op::Transpose, op::BroadcastTo, op::Slice, op::Narrow, op::Select,
                     op::Flip, op::IndexSelect, op::Subscript, op::Replace, op::Split, op::Stack,
                     op::Tile, op::Repeat, op::Roll> auto&) { return std::size_t{0}; },
      [&](const OneOf<op::Pick, op::Put, op::PutCopy> auto& o) { return by_items(o.items); },
      [&](const op::Pad& o) { return o.mode == PadMode::constant ? rank : 0; },
      [&](const op::Concat& o) {
        return static_cast<std::size_t>(o.axis) + (o.axis < 0 ? rank : 0);
      },
  };
  return std::visit(
      [&](const auto& o) -> std::size_t {
        if constexpr (requires { first(o); }) {
          return first(o);
        } else {
          return rank;
        }
      },
      op);
}

/// `number_at(coordinate)` for each cell of the result of `op`. Where the slices along an axis read
/// alike, it is asked only for the first cell of each. Those of a view are evenly spaced too.
template <class NumberAt>
class Tabulation {
 public:
  Tabulation(const Op& op, const Ints& dims, NumberAt number_at)
      : dims_(dims),
        apart_(first_axis_apart(op, dims.size())),
        is_even_(sharing_of(op).arrangement != Arrangement::in_order),
        number_at_(number_at),
        at_(dims.size()),
        numbers_(cell_count(dims)) {
    if (!numbers_.empty()) fill(0, numbers_);
  }

  Numbers numbers() && { return std::move(numbers_); }

 private:
  void fill(std::size_t axis, std::span<std::uint32_t> block) {
    if (axis == dims_.size()) {
      block[0] = number_at_(at_);
      return;
    }
    const std::span first = block.first(block.size() / dims_[axis]);
    std::uint32_t distance = 0, spacing = 0;
    for (Int& i = at_[axis]; i < dims_[axis]; ++i) {
      const std::span slice = block.subspan(i * first.size(), first.size());
      if (i == 0 || axis < apart_) {
        fill(axis + 1, slice);
        continue;
      }
      distance = is_even_ && i > 1 ? distance + spacing : number_at_(at_) - first[0];
      if (i == 1) spacing = distance;
      for (std::size_t j = 0; j < first.size(); ++j) slice[j] = first[j] + distance;
    }
    at_[axis] = 0;
  }

  const Ints& dims_;
  std::size_t apart_;
  bool is_even_;
  NumberAt number_at_;
  Ints at_;
  Numbers numbers_;
};

Numbers read_by(const Op& op, const maps::Map& map, Int first, const Ints& input) {
  const auto number_at = [&](const Ints& at) { return number_of(first, input, map.source(at)); };
  return Tabulation(op, map.dims, number_at).numbers();
}

/// The operation that reads the places which `op` writes. The step is known to be valid, and this
/// spares a second search for a place that is named twice.
std::optional<Op> reading_twin(const Op& op, std::span<const Ints> inputs) {
  if (const auto* o = std::get_if<op::Scatter>(&op))
    return op::Gather{o->axis, inputs[1], o->indices};
  if (const auto* o = std::get_if<op::Replace>(&op)) return op::Subscript{o->items};
  if (const PickItems* items = pick_items_of(op); items && inputs.size() > 1)
    return op::Pick{*items};
  return std::nullopt;
}

Numbers placed(const Op& twin, std::span<const Ints> inputs, const Ints& firsts) {
  const auto map = std::get<maps::Map>(map_of(twin, inputs.first(1), no_limits).value());
  const Numbers places = read_by(twin, map, 0, inputs[0]);
  const Numbers cells = read_by(op::BroadcastTo{}, maps::broadcast_to(inputs[1], map.dims).value(),
                                firsts[1], inputs[1]);
  Numbers numbers(cell_count(inputs[0]));
  std::iota(numbers.begin(), numbers.end(), 1U);
  for (std::size_t i = 0; i < places.size(); ++i) numbers[places[i]] = cells[i];
  return numbers;
}

}  // namespace

Ints first_numbers(std::span<const Ints> inputs) {
  Ints firsts{1};
  for (const Ints& dims : inputs) {
    if (cell_count(dims) > std::numeric_limits<std::uint32_t>::max() - firsts.back())
      throw std::length_error("the inputs of one step have more than 2^32 cells");
    firsts.push_back(firsts.back() + cell_count(dims));
  }
  return firsts;
}

std::optional<Numbers> sources_of(const Op& op, std::span<const Ints> inputs) {
  const Ints firsts = first_numbers(inputs);
  if (const auto twin = reading_twin(op, inputs)) return placed(*twin, inputs, firsts);
  const AnyMap any = map_of(op, inputs, no_limits).value();
  if (const auto* map = std::get_if<maps::Map>(&any))
    return read_by(op, *map, firsts[0], inputs[0]);
  const auto* mix = std::get_if<maps::Mix>(&any);
  if (!mix) return std::nullopt;
  const auto number_at = [&](const Ints& at) {
    const auto cell = mix->source(at);
    return cell ? number_of(firsts[cell->input], inputs[cell->input], cell->at) : the_constant;
  };
  return Tabulation(op, mix->dims, number_at).numbers();
}

}  // namespace tensorlaws::detail
