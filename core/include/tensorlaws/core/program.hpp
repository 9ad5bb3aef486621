#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include <tensorlaws/core/any_operation.hpp>
#include <tensorlaws/core/setup.hpp>

namespace tensorlaws::detail {

/// What a step must give. With nothing set, it must succeed.
struct Expect {
  static constexpr int any_code = 0;

  std::optional<Ints> dims = {};
  std::optional<Values> values = {};
  /// Set to an empty value, it expects `observe` to give nothing.
  std::optional<std::optional<F32>> value = {};
  std::optional<int> refused = {};
};

struct Step {
  Op op;
  /// The first input, which a source lacks. Any others are fields of `op`.
  Slot in{};
  /// Unused unless the step makes a tensor.
  Slot out{};
  std::optional<Expect> expect = {};
  /// In a compiled program, this source is made inside the function, and is not an input.
  bool constant = false;
};

/// A claim that two steps which look see the same cells or value.
struct Agreement {
  std::size_t first = 0;
  std::size_t second = 0;
};

/// Steps over named tensors: what a law makes, a subject runs and a case file holds.
struct Program {
  std::vector<Step> steps;
  std::vector<Agreement> agreements = {};
  /// By slot. Generated programs have none.
  std::vector<std::string> names = {};
  Setup setup = {};
};

/// Calls `use(slot)` for each field of `op` that names a tensor.
template <class AnyOp>
void for_each_other_input(AnyOp& op, auto&& use) {
  using Input = PartOf<AnyOp, Slot>;
  for (const auto& [field, address] : Arguments(op)) {
    if (auto* one = std::get_if<Slot*>(&address)) use(static_cast<Input&>(**one));
    if (auto* list = std::get_if<Slots*>(&address)) {
      for (Input& slot : **list) use(slot);
    }
  }
}

/// Calls `use(slot)` for each tensor that the operation of `step` takes, in order. One may come
/// twice.
void for_each_operand(auto& step, auto&& use) {
  if (role_of(step.op) != Role::source) use(step.in);
  for_each_other_input(step.op, use);
}

/// As `for_each_operand`, and last for any destination.
void for_each_input(auto& step, auto&& use) {
  for_each_operand(step, use);
  if (step.op.into) use(*step.op.into);
}

/// The tensor that `step` writes to, if it `writes_cells`.
inline Slot target_of(const Step& step) { return step.op.into.value_or(step.in); }

/// The tensor that `step` makes, or else its first input.
Slot shown_by(const Step& step);

/// Whether running `step` reads all the cells of a tensor. Others leave a lazy library lazy.
bool reads_cells(const Step& step);

/// One more than the highest slot that `program` fills.
std::size_t slot_count(const Program& program);

/// The name that `program` gives to `slot`, or else "t0", "t1" and so on.
std::string name_of(const Program& program, Slot slot);

}  // namespace tensorlaws::detail
