#include <tensorlaws/core/any_operation.hpp>

#include <algorithm>
#include <utility>

namespace tensorlaws::detail {

Op::Op() = default;
Op::Op(const Op& other) = default;
Op::Op(Op&& other) noexcept = default;
Op& Op::operator=(const Op& other) = default;
Op& Op::operator=(Op&& other) noexcept = default;
Op::~Op() = default;

const std::array<Op, op_count>& blank_ops() {
  static const auto blanks = []<std::size_t... Index>(std::index_sequence<Index...>) {
    return std::array{Op(std::in_place_index<Index>)...};
  }(std::make_index_sequence<op_count>());
  return blanks;
}

Arguments::Arguments(const Op& op) {
  const auto add = [&](const Field& field, auto& argument) {
    all_.at(count_++) = {field, &argument};
  };
  std::visit([&]<class One>(One& one) { One::fields(one, add); }, const_cast<Op&>(op));
}

std::string_view name_of(const Op& op) {
  return std::visit([]<class One>(const One&) { return One::name; }, op);
}

Role role_of(const Op& op) {
  return std::visit([]<class One>(const One&) { return One::role; }, op);
}

bool makes_tensor(const Op& op) {
  return role_of(op) == Role::source || role_of(op) == Role::layout;
}

bool names_one_cell(const Op& op) {
  bool named = false;
  for_each_field(op, [&](const Field& field, const auto&) {
    named |= field.role == FieldRole::coordinate || field.role == FieldRole::flat_index ||
             field.role == FieldRole::raw_index;
  });
  return named;
}

bool gives_value(const Op& op) { return role_of(op) == Role::look && names_one_cell(op); }

bool writes_cells(const Op& op) { return op.into || role_of(op) == Role::change; }

bool can_take_a_destination(const Op& op) {
  return role_of(op) == Role::layout && !std::holds_alternative<op::Split>(op);
}

Sharing sharing_of(const Op& op) {
  if (op.into) return {};
  return std::visit(
      []<class One>(const One& one) -> Sharing {
        if constexpr (One::role == Role::layout) return one.sharing();
        return {};
      },
      op);
}

Alias alias_of(const Op& op, const Aliasing& aliasing) {
  const auto entry = sharing_of(op).entry;
  return entry ? aliasing.*entry : Alias::never;
}

bool any_view(const OpSet& operations, const Aliasing& aliasing) {
  return std::ranges::any_of(blank_ops(), [&](const Op& op) {
    return operations[op.index()] && op.index() != op_index<op::Exchange> &&
           alias_of(op, aliasing) != Alias::never;
  });
}

F32 constant_of(const Op& op) {
  F32 constant;
  for_each_field_of_type<F32>(op, [&](const Field&, F32 value) { constant = value; });
  return constant;
}

const Subscript* items_of(const Op& op) {
  const Subscript* found = nullptr;
  for_each_field_of_type<Subscript>(op,
                                    [&](const Field&, const Subscript& items) { found = &items; });
  return found;
}

Subscript* items_of(Op& op) { return const_cast<Subscript*>(items_of(std::as_const(op))); }

const PickItems* pick_items_of(const Op& op) {
  const PickItems* found = nullptr;
  for_each_field_of_type<PickItems>(op,
                                    [&](const Field&, const PickItems& items) { found = &items; });
  return found;
}

PickItems* pick_items_of(Op& op) {
  return const_cast<PickItems*>(pick_items_of(std::as_const(op)));
}

const Ints* requested_dims(const Op& op) {
  const Ints* dims = nullptr;
  for_each_field_of_type<Ints>(op, [&](const Field& field, const Ints& list) {
    if (quantity_of(field) == Quantity::extent) dims = &list;
  });
  return dims;
}

Ints* requested_dims(Op& op) { return const_cast<Ints*>(requested_dims(std::as_const(op))); }

}  // namespace tensorlaws::detail
