#include "generators/shrink/weight.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include <tensorlaws/reference/steps.hpp>

#include "generators/shrink/smaller.hpp"

namespace tensorlaws::detail {
namespace {

double weight_of_value(F32 value) {
  const auto plainer = smaller_values(value).size();
  return static_cast<double>(plainer) + (plainer > 3 ? std::popcount(value.bits()) : 0);
}

double weight_of_values(const Values& values) {
  if (const auto* recipe = std::get_if<Recipe>(&values)) {
    if (recipe->pattern == Recipe::Pattern::counting) return std::log2(1.0 + recipe->seed) / 64;
    return 1e4 + (recipe->pattern == Recipe::Pattern::constant ? 0 : 1e4);
  }
  const auto& cells = std::get<std::vector<F32>>(values);
  double weight = 1;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (cells[i] != counting_cell(i)) weight += 1 + weight_of_value(cells[i]);
  }
  return weight;
}

void add_arguments(const Op& op, Weight& weight) {
  for_each_integer(op, [&](const Field&, Int integer) {
    ++weight.integers;
    weight.unwieldy += is_unwieldy(integer) ? 1 : 0;
    weight.negatives += integer < 0 ? 1 : 0;
    weight.magnitude += std::abs(static_cast<long double>(integer));
  });
  for_each_field_of_type<std::uint32_t>(
      op, [&](const Field&, std::uint32_t index) { weight.magnitude += index; });
  for_each_field_of_type<F32>(
      op, [&](const Field&, F32 value) { weight.values += weight_of_value(value); });
  for_each_field_of_type<Values>(op, [&](const Field&, const Values& values) {
    weight.magnitude += count_of(values);
    weight.values += weight_of_values(values);
  });
  for_each_field_of_type<Ints>(op, [&](const Field& field, const Ints& list) {
    if (field.role == FieldRole::axis_order) weight.inversions += smaller_permutations(list).size();
    for (std::size_t i = 1; is_long(field) && i < list.size(); ++i)
      weight.inversions += list[i] < list[i - 1] ? 1 : 0;
  });
  const auto add_mask = [&](const Mask& mask) {
    weight.integers += mask.size();
    weight.magnitude += static_cast<long double>(std::ranges::count(mask, 1));
  };
  for_each_field_of_type<Mask>(op, [&](const Field&, const Mask& mask) { add_mask(mask); });
  for_each_field_of_type<Subscript>(op, [&](const Field&, const Subscript& items) {
    weight.integers += items.size();
    for (const SubscriptItem& one : items) {
      if (const auto* masked = std::get_if<item::Masked>(&one)) add_mask(masked->mask);
    }
  });
  for_each_field_of_type<PickItems>(op, [&](const Field&, const PickItems& items) {
    weight.integers += items.size();
    for (const PickItem& one : items) {
      if (const Ints* dims = dims_of(one)) weight.integers += dims->size();
      if (const auto* mask = std::get_if<item::MaskTensor>(&one)) {
        add_mask(mask->mask);
        weight.magnitude += static_cast<int>(mask->layout);
      }
      if (const auto* index = std::get_if<item::IndexTensor>(&one))
        weight.magnitude += static_cast<int>(index->layout) + static_cast<int>(index->type);
    }
  });
  weight.integers += op.into ? 1 : 0;
  for_each_field_of_type<bool>(op,
                               [&](const Field&, bool flag) { weight.magnitude += flag ? 1 : 0; });
  for_each_field_of_type<Slots>(
      op, [&](const Field&, const Slots& slots) { weight.integers += slots.size(); });
  for_each_field_of_type<Piece>(op, [&](const Field&, Piece piece) {
    weight.magnitude += static_cast<std::uint32_t>(piece);
  });
  for_each_field_of_type<PadMode>(
      op, [&](const Field&, PadMode mode) { weight.magnitude += static_cast<int>(mode); });
}

}  // namespace

Weight weight_of(const Op& op) {
  Weight weight;
  add_arguments(op, weight);
  return weight;
}

F32 counting_cell(std::size_t index) { return cell_of({}, static_cast<Int>(index)); }

Weight weight_of(const ProgramEdit& edit) {
  Weight weight{edit.lines.size()};
  for (const ProgramEdit::Line& line : edit.lines) {
    const Op& op = line.step.op;
    const auto cells = static_cast<double>(cell_count(line.result_was));
    if (makes_tensor(op))
      (role_of(op) == Role::source ? weight.source_cells : weight.cells) += cells;
    add_arguments(op, weight);
  }
  return weight;
}

}  // namespace tensorlaws::detail
