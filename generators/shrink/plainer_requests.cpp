#include "generators/shrink/plainer_requests.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <tensorlaws/reference/steps.hpp>

#include "generators/shrink/pick_edits.hpp"
#include "generators/shrink/smaller.hpp"
#include "generators/shrink/weight.hpp"

namespace tensorlaws::detail {
namespace {

/// Up to this many cells are listed and shrunk one by one.
constexpr Int listed_cells = 16;

std::vector<Values> smaller_cells(const Values& values, Int line) {
  using enum Recipe::Pattern;
  const Int count = count_of(values);
  // A second source counts from elsewhere, or a copy between the two would not show.
  std::vector<Values> smaller{Recipe{counting, count, 0},
                              Recipe{counting, count, static_cast<std::uint32_t>(100 * line)}};
  if (const auto* recipe = std::get_if<Recipe>(&values)) {
    if (recipe->pattern == counting) return smaller;
    if (count <= listed_cells) smaller.emplace_back(expand(values));
    // A value that matters is easier to keep, as the shape shrinks, when every cell has it.
    for (const std::uint32_t bits :
         {0x8000'0000U, 0x7fa0'0001U, 0x7fc0'0001U, 0xffff'ffffU, 0x7f80'0000U, 1U, 0x3f80'0001U}) {
      smaller.emplace_back(Recipe{constant, count, bits});
    }
    for (Int i = 0; i < std::min<Int>(count, count > 4'096 ? 0 : 48); ++i) {
      smaller.emplace_back(Recipe{constant, count, cell_of(*recipe, i).bits()});
    }
    return smaller;
  }
  const auto& cells = std::get<std::vector<F32>>(values);
  for (std::size_t i = 0; i < cells.size(); ++i) {
    std::vector<F32> choices = smaller_values(cells[i]);
    choices.insert(choices.begin(), counting_cell(i));
    for (const F32 cell : choices) std::get<0>(smaller.emplace_back(cells))[i] = cell;
  }
  return smaller;
}

/// Tries each plainer value of an argument in its place in `op`.
struct Plainer {
  Op& op;
  const ProgramEdit::Line& line;
  std::size_t k;
  const std::function<void(const std::function<Op()>&)>& use;

  void with(auto& argument, auto&& make_choice) const {
    use([&] {
      auto original = std::exchange(argument, make_choice());
      Op changed = op;
      argument = std::move(original);
      return changed;
    });
  }

  template <class Argument>
  void each(Argument& argument, const auto& choices) const {
    for (const auto& choice : choices)
      with(argument, [&] { return static_cast<Argument>(choice); });
  }

  Ints numbers(Int number) const {
    const bool large = cell_count(line.input_was) > 2'000 || cell_count(line.result_was) > 2'000;
    return smaller_numbers(number, large ? std::abs(number / 4) + 1 : 1);
  }

  void shorter(auto& list) const {
    for (const Stretch stretch : stretches_of(list.size()))
      with(list, [&] { return without(list, stretch); });
  }

  void shorter_or_zeroed(auto& list) const {
    shorter(list);
    for (const Stretch stretch : stretches_of(list.size()))
      with(list, [&] { return zeroed(list, stretch); });
  }

  void operator()(const Field& field, Ints& list) const {
    if (is_long(field)) return shorter_or_zeroed(list);
    if ((quantity_of(field) == Quantity::extent || field.role == FieldRole::axis_counts) &&
        line.was_valid)
      return;
    each(list, field.role == FieldRole::axis_order ? smaller_permutations(list)
                                                   : smaller_groupings(list));
    if (!line.was_valid) each(list, smaller_lists(list));
  }

  void operator()(const Field&, std::optional<Int>& bound) const {
    each(bound, std::vector<std::optional<Int>>(1));
  }
  void operator()(const Field&, std::uint32_t& index) const { each(index, numbers(index)); }
  void operator()(const Field&, F32& value) const { each(value, smaller_values(value)); }
  void operator()(const Field&, bool& flag) const { each(flag, std::array{false}); }
  void operator()(const Field&, Mask& mask) const { shorter_or_zeroed(mask); }
  void operator()(const Field&, Slots& slots) const { shorter(slots); }
  void operator()(const Field&, Piece& piece) const {
    each(piece, numbers(static_cast<Int>(piece)));
  }
  void operator()(const Field&, PadMode& mode) const {
    each(mode, numbers(static_cast<Int>(mode)));
  }

  void operator()(const Field&, Values& values) const {
    each(values, smaller_cells(values, static_cast<Int>(k)));
    auto* recipe = std::get_if<Recipe>(&values);
    if (recipe && !line.was_valid) each(recipe->count, numbers(recipe->count));
  }

  void operator()(const Field& field, Subscript& items) const {
    shorter(items);
    for (SubscriptItem& one : items) {
      each(one, Subscript{Int{0}, item::Slice{}});
      if (auto* list = std::get_if<item::List>(&one)) shorter_or_zeroed(list->indices);
      if (auto* masked = std::get_if<item::Masked>(&one)) shorter_or_zeroed(masked->mask);
      if (auto* slice = std::get_if<item::Slice>(&one)) {
        (*this)(field, slice->start);
        (*this)(field, slice->stop);
      }
    }
  }

  void operator()(const Field& field, PickItems& items) const {
    shorter(items);
    for_each_plainer_pick(items, [&](const auto& change) {
      with(items, [&] {
        PickItems changed = items;
        change(changed);
        return changed;
      });
    });
    for (PickItem& one : items) {
      each(one, PickItems{Int{0}, item::Slice{}});
      if (auto* slice = std::get_if<item::Slice>(&one)) {
        (*this)(field, slice->start);
        (*this)(field, slice->stop);
      }
    }
  }

  // Integers have their turn after all the fields, and dropping a step changes an input.
  void operator()(const Field&, OneOf<Int, AxisPair, Slot> auto&) const {}

  void integer(Int& integer) const {
    Ints choices = numbers(integer);
    std::ranges::copy(rounder_numbers(integer), std::back_inserter(choices));
    // The same place, counted from the start. A huge number has none, and would only creep.
    const auto from_the_start = [&](Int extent) {
      if (integer < 0 && integer + extent >= -1) choices.insert(choices.begin(), integer + extent);
    };
    from_the_start(std::ssize(line.input_was));
    for (const Int extent : line.input_was) from_the_start(extent);
    each(integer, choices);
  }
};

}  // namespace

void for_each_plainer_request(const ProgramEdit::Line& line, std::size_t k,
                              const std::function<void(const std::function<Op()>&)>& use) {
  Op op = line.step.op;
  const Plainer plainer{op, line, k, use};
  if (op.into) plainer.each(op.into, std::vector<std::optional<Slot>>(1));
  for_each_field(op, plainer);
  Int entries = 0;
  for_each_integer(op, [&](const Field& field, Int& integer) {
    // The rest of a long list shrinks in stretches.
    if (quantity_of(field) == Quantity::extent || (is_long(field) && ++entries > 2 * listed_cells))
      return;
    plainer.integer(integer);
  });
}

}  // namespace tensorlaws::detail
