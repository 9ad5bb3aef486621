#include <tensorlaws/core/program.hpp>

#include <algorithm>
#include <cmath>

namespace tensorlaws::detail {

Slot shown_by(const Step& step) { return makes_tensor(step.op) ? step.out : step.in; }

bool reads_cells(const Step& step) {
  return std::holds_alternative<op::Inspect>(step.op) || (step.expect && step.expect->values);
}

void suit_to_arithmetic(Program& program) {
  const auto computes = [](const Step& step) {
    return std::holds_alternative<op::Pointwise>(step.op);
  };
  if (std::ranges::none_of(program.steps, computes)) return;
  const auto plain = [](F32 value) {
    return std::isnormal(value.value()) ? value
           : value == F32{}             ? F32{1.f}
                                        : normal_value(scramble(value.bits()));
  };
  for (Step& step : program.steps) {
    for_each_field_of_type<F32>(step.op, [&](const Field&, F32& value) { value = plain(value); });
    for_each_field_of_type<Values>(step.op, [&](const Field&, Values& values) {
      using enum Recipe::Pattern;
      auto* recipe = std::get_if<Recipe>(&values);
      if (!recipe) {
        for (F32& cell : std::get<std::vector<F32>>(values)) cell = plain(cell);
      } else if (recipe->pattern == constant) {
        recipe->seed = plain(F32::from_bits(recipe->seed)).bits();
      } else if (recipe->pattern != counting) {
        recipe->pattern = normal;
      }
    });
  }
}

std::size_t slot_count(const Program& program) {
  std::size_t count = 0;
  for (const Step& step : program.steps) {
    if (makes_tensor(step.op)) count = std::max(count, index_of(step.out) + 1);
  }
  return count;
}

std::string name_of(const Program& program, Slot slot) {
  const std::size_t index = index_of(slot);
  return index < program.names.size() ? program.names[index] : 't' + std::to_string(index);
}

}  // namespace tensorlaws::detail
