#include <tensorlaws/core/operations.hpp>

#include <utility>

namespace tensorlaws::detail {
namespace {

template <class List>
List* find_dims(auto& op) {
  return std::visit(
      [](auto& one) -> List* {
        if constexpr (requires { one.dims; }) return &one.dims;
        return nullptr;
      },
      op);
}

}  // namespace

const std::array<Op, op_count>& blank_ops() {
  static const auto blanks = []<std::size_t... Index>(std::index_sequence<Index...>) {
    return std::array{Op(std::in_place_index<Index>)...};
  }(std::make_index_sequence<op_count>());
  return blanks;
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

bool gives_value(const Op& op) {
  return role_of(op) == Role::look && !std::holds_alternative<op::Inspect>(op);
}

Alias Aliasing::* aliasing_entry(const Op& op) {
  return std::visit(
      []<class One>(const One&) -> Alias Aliasing::* {
        if constexpr (One::role == Role::layout) return One::aliasing;
        return nullptr;
      },
      op);
}

Alias alias_of(const Op& op, const Aliasing& aliasing) {
  const auto entry = aliasing_entry(op);
  return entry ? aliasing.*entry : Alias::never;
}

const Ints* requested_dims(const Op& op) { return find_dims<const Ints>(op); }

Ints* requested_dims(Op& op) { return find_dims<Ints>(op); }

}  // namespace tensorlaws::detail
