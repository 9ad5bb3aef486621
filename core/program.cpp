#include <tensorlaws/core/program.hpp>

#include <algorithm>

namespace tensorlaws::detail {

Slot shown_by(const Step& step) { return makes_tensor(step.op) ? step.out : step.in; }

bool reads_cells(const Step& step) {
  return std::holds_alternative<op::Inspect>(step.op) || (step.expect && step.expect->values);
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
