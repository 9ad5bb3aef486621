#include "generators/shrink/weight.hpp"

#include <bit>
#include <cmath>

#include <tensorlaws/reference/steps.hpp>

#include "generators/shrink/smaller.hpp"

namespace tensorlaws::detail {
namespace {

double weight_of(F32 value) {
  const auto plainer = smaller_values(value).size();
  return static_cast<double>(plainer) + (plainer > 3 ? std::popcount(value.bits()) : 0);
}

double weight_of(const Values& values) {
  if (const auto* recipe = std::get_if<Recipe>(&values)) {
    if (recipe->pattern == Recipe::Pattern::counting) return std::log2(1.0 + recipe->seed) / 64;
    return 1e4 + (recipe->pattern == Recipe::Pattern::constant ? 0 : 1e4);
  }
  const auto& cells = std::get<std::vector<F32>>(values);
  double weight = 1;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (cells[i] != counting_cell(i)) weight += 1 + weight_of(cells[i]);
  }
  return weight;
}

}  // namespace

F32 counting_cell(std::size_t index) { return cell_of({}, static_cast<Int>(index)); }

Weight weight_of(const ProgramEdit& edit) {
  Weight weight{edit.lines.size()};
  for (const ProgramEdit::Line& line : edit.lines) {
    const Op& op = line.step.op;
    const auto cells = static_cast<double>(cell_count(line.result_was));
    if (makes_tensor(op))
      (role_of(op) == Role::source ? weight.source_cells : weight.cells) += cells;
    for_each_integer(op, [&](const Field&, Int integer) {
      ++weight.integers;
      weight.unwieldy += is_unwieldy(integer) ? 1 : 0;
      weight.negatives += integer < 0 ? 1 : 0;
      weight.magnitude += std::abs(static_cast<long double>(integer));
    });
    for_each_field_of_type<std::uint32_t>(
        op, [&](const Field&, std::uint32_t index) { weight.magnitude += index; });
    for_each_field_of_type<F32>(
        op, [&](const Field&, F32 value) { weight.values += weight_of(value); });
    for_each_field_of_type<Values>(op, [&](const Field&, const Values& values) {
      weight.magnitude += count_of(values);
      weight.values += weight_of(values);
    });
    for_each_field_of_type<Ints>(op, [&](const Field& field, const Ints& axes) {
      if (field.role == FieldRole::axis_order)
        weight.inversions += smaller_permutations(axes).size();
    });
  }
  return weight;
}

}  // namespace tensorlaws::detail
