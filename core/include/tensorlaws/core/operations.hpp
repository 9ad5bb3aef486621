#pragma once

#include <array>
#include <bitset>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <type_traits>
#include <variant>

#include <tensorlaws/core/f32.hpp>
#include <tensorlaws/core/fields.hpp>
#include <tensorlaws/core/limits.hpp>
#include <tensorlaws/core/moves.hpp>
#include <tensorlaws/core/profile.hpp>
#include <tensorlaws/core/values.hpp>

// Each operation as plain data. `fields` lists its arguments in the adapter's order, each with its
// name and role. Files, reports, the wire, the profile and the shrinker all work from that list.
namespace tensorlaws::detail {

namespace op {

struct Filled {
  static constexpr std::string_view name = "filled";
  static constexpr Role role = Role::source;
  Ints dims;
  F32 value;
  static void fields(auto& op, auto&& field) {
    field(Field{"dims", FieldRole::extents}, op.dims);
    field(Field{"value", FieldRole::value}, op.value);
  }
};

struct FromValues {
  static constexpr std::string_view name = "from_values";
  static constexpr Role role = Role::source;
  Ints dims;
  Values values;
  static void fields(auto& op, auto&& field) {
    field(Field{"dims", FieldRole::extents}, op.dims);
    field(Field{"values", FieldRole::cells}, op.values);
  }
};

struct Inspect {
  static constexpr std::string_view name = "inspect";
  static constexpr Role role = Role::look;
  static void fields(auto& /*op*/, auto&& /*field*/) {}
};

struct Read {
  static constexpr std::string_view name = "read";
  static constexpr Role role = Role::look;
  Ints at;
  static void fields(auto& op, auto&& field) { field(Field{"at", FieldRole::coordinate}, op.at); }
};

struct ReadFlat {
  static constexpr std::string_view name = "read_flat";
  static constexpr Role role = Role::look;
  Int index = 0;
  static void fields(auto& op, auto&& field) {
    field(Field{"index", FieldRole::flat_index}, op.index);
  }
};

struct Observe {
  static constexpr std::string_view name = "observe";
  static constexpr Role role = Role::look;
  std::uint32_t index = 0;
  static void fields(auto& op, auto&& field) {
    field(Field{"index", FieldRole::raw_index}, op.index);
  }
};

struct Write {
  static constexpr std::string_view name = "write";
  static constexpr Role role = Role::change;
  Ints at;
  F32 value;
  static void fields(auto& op, auto&& field) {
    field(Field{"at", FieldRole::coordinate}, op.at);
    field(Field{"value", FieldRole::value}, op.value);
  }
};

struct WriteFlat {
  static constexpr std::string_view name = "write_flat";
  static constexpr Role role = Role::change;
  Int index = 0;
  F32 value;
  static void fields(auto& op, auto&& field) {
    field(Field{"index", FieldRole::flat_index}, op.index);
    field(Field{"value", FieldRole::value}, op.value);
  }
};

struct Assign {
  static constexpr std::string_view name = "assign";
  static constexpr Role role = Role::change;
  Slot from{};
  static void fields(auto& op, auto&& field) {
    field(Field{"from", FieldRole::other_input}, op.from);
  }
};

struct Clone {
  static constexpr std::string_view name = "clone";
  static constexpr Role role = Role::layout;
  static constexpr Sharing sharing() { return {&Aliasing::clone, Arrangement::in_order}; }
  static void fields(auto& /*op*/, auto&& /*field*/) {}
};

struct Reshape {
  static constexpr std::string_view name = "reshape";
  static constexpr Role role = Role::layout;
  static constexpr Sharing sharing() { return {&Aliasing::reshape, Arrangement::in_order}; }
  Ints dims;
  static void fields(auto& op, auto&& field) { field(Field{"dims", FieldRole::target}, op.dims); }
};

struct Permute {
  static constexpr std::string_view name = "permute";
  static constexpr Role role = Role::layout;
  static constexpr Sharing sharing() { return {&Aliasing::permute, Arrangement::strided}; }
  Ints axes;
  static void fields(auto& op, auto&& field) {
    field(Field{"axes", FieldRole::axis_order}, op.axes);
  }
};

struct Transpose {
  static constexpr std::string_view name = "transpose";
  static constexpr Role role = Role::layout;
  static constexpr Sharing sharing() { return {&Aliasing::transpose, Arrangement::strided}; }
  AxisPair axes{};
  static void fields(auto& op, auto&& field) { field(Field{"axes", FieldRole::axis}, op.axes); }
};

struct BroadcastTo {
  static constexpr std::string_view name = "broadcast_to";
  static constexpr Role role = Role::layout;
  static constexpr Sharing sharing() { return {&Aliasing::broadcast_to, Arrangement::repeated}; }
  Ints dims;
  static void fields(auto& op, auto&& field) { field(Field{"dims", FieldRole::extents}, op.dims); }
};

struct Slice {
  static constexpr std::string_view name = "slice";
  static constexpr Role role = Role::layout;
  static constexpr Sharing sharing() { return {&Aliasing::slice, Arrangement::strided}; }
  Int axis = 0;
  std::optional<Int> start = {};
  std::optional<Int> stop = {};
  Int step = 1;
  static void fields(auto& op, auto&& field) {
    field(Field{"axis", FieldRole::axis}, op.axis);
    field(Field{"start", FieldRole::bound, true}, op.start);
    field(Field{"stop", FieldRole::bound, true}, op.stop);
    field(Field{"step", FieldRole::step, true}, op.step);
  }
};

struct Narrow {
  static constexpr std::string_view name = "narrow";
  static constexpr Role role = Role::layout;
  static constexpr Sharing sharing() { return {&Aliasing::narrow, Arrangement::strided}; }
  Int axis = 0;
  Int start = 0;
  Int length = 0;
  static void fields(auto& op, auto&& field) {
    field(Field{"axis", FieldRole::axis}, op.axis);
    field(Field{"start", FieldRole::position}, op.start);
    field(Field{"length", FieldRole::count}, op.length);
  }
};

struct Select {
  static constexpr std::string_view name = "select";
  static constexpr Role role = Role::layout;
  static constexpr Sharing sharing() { return {&Aliasing::select, Arrangement::strided}; }
  Int axis = 0;
  Int index = 0;
  static void fields(auto& op, auto&& field) {
    field(Field{"axis", FieldRole::axis}, op.axis);
    field(Field{"index", FieldRole::position}, op.index);
  }
};

struct Squeeze {
  static constexpr std::string_view name = "squeeze";
  static constexpr Role role = Role::layout;
  static constexpr Sharing sharing() { return {&Aliasing::squeeze, Arrangement::in_order}; }
  Int axis = 0;
  static void fields(auto& op, auto&& field) { field(Field{"axis", FieldRole::axis}, op.axis); }
};

struct Unsqueeze {
  static constexpr std::string_view name = "unsqueeze";
  static constexpr Role role = Role::layout;
  static constexpr Sharing sharing() { return {&Aliasing::unsqueeze, Arrangement::in_order}; }
  Int axis = 0;
  static void fields(auto& op, auto&& field) { field(Field{"axis", FieldRole::new_axis}, op.axis); }
};

struct Flip {
  static constexpr std::string_view name = "flip";
  static constexpr Role role = Role::layout;
  static constexpr Sharing sharing() { return {&Aliasing::flip, Arrangement::strided}; }
  Int axis = 0;
  static void fields(auto& op, auto&& field) { field(Field{"axis", FieldRole::axis}, op.axis); }
};

}  // namespace op

/// A new operation goes last.
using Op =
    std::variant<op::Filled, op::FromValues, op::Inspect, op::Read, op::ReadFlat, op::Observe,
                 op::Write, op::WriteFlat, op::Assign, op::Clone, op::Reshape, op::Permute,
                 op::Transpose, op::BroadcastTo, op::Slice, op::Narrow, op::Select, op::Squeeze,
                 op::Unsqueeze, op::Flip, op::IndexSelect, op::Gather, op::Scatter, op::Subscript,
                 op::Replace, op::Split, op::Concat, op::Stack, op::Pad, op::Tile, op::Repeat,
                 op::Roll, op::Where, op::Pointwise>;

inline constexpr std::size_t op_count = std::variant_size_v<Op>;

/// The `Op::index()` of `One`.
template <class One>
inline constexpr std::size_t op_index = []<class... All>(std::variant<All...>*) {
  std::size_t index = 0;
  static_cast<void>(((std::is_same_v<One, All> || (++index, false)) || ...));
  return index;
}(static_cast<Op*>(nullptr));

/// A set of operations, by `Op::index()`.
using OpSet = std::bitset<op_count>;

/// The set that holds just `Ops`.
template <class... Ops>
OpSet ops() {
  OpSet set;
  (set.set(op_index<Ops>), ...);
  return set;
}

/// The operations that pick cells by a list, or join, cut, pad or repeat tensors.
inline OpSet move_operations() {
  return ops<op::IndexSelect, op::Gather, op::Scatter, op::Subscript, op::Replace, op::Split,
             op::Concat, op::Stack, op::Pad, op::Tile, op::Repeat, op::Roll, op::Where,
             op::Pointwise>();
}

/// For one overload that serves several operations, and names each.
template <class One, class... Ops>
concept OneOf = (std::is_same_v<One, Ops> || ...);

/// One of each operation, with blank arguments, in the order of `Op::index()`.
const std::array<Op, op_count>& blank_ops();

std::string_view name_of(const Op& op);
Role role_of(const Op& op);
bool makes_tensor(const Op& op);
/// Whether `op` reads or writes one cell, and so costs the same on a tensor of any size.
bool names_one_cell(const Op& op);
/// Whether `op` gives one value, where every other shows a tensor.
bool gives_value(const Op& op);

/// Only a layout operation has any.
Sharing sharing_of(const Op& op);
/// Whether the result of `op` shares cells with its first input.
Alias alias_of(const Op& op, const Aliasing& aliasing);
/// Whether any of `operations` may give a result that shares cells.
bool any_view(const OpSet& operations, const Aliasing& aliasing);

/// The subscript of `op`, or null.
const Subscript* items_of(const Op& op);
Subscript* items_of(Op& op);

/// The extents that `op` asks for, or null if it names none.
const Ints* requested_dims(const Op& op);
Ints* requested_dims(Op& op);

/// Calls `use(field, argument)` for each argument of `op`, which may be const.
void for_each_field(auto& op, auto&& use) {
  std::visit([&](auto& one) { std::remove_cvref_t<decltype(one)>::fields(one, use); }, op);
}

/// Calls `use(field, argument)` for each argument of type `T`.
template <class T>
void for_each_field_of_type(auto& op, auto&& use) {
  for_each_field(op, [&](const Field& field, auto& argument) {
    if constexpr (std::is_same_v<std::remove_cvref_t<decltype(argument)>, T>) use(field, argument);
  });
}

/// Calls `use(field, integer)` for each `Int` in one item of a subscript, which may be const.
void for_each_integer_in_item(auto& one, auto&& use) {
  if (auto* index = std::get_if<Int>(&one)) {
    use(Field{"index", FieldRole::position}, *index);
  } else if (auto* slice = std::get_if<item::Slice>(&one)) {
    if (slice->start) use(Field{"start", FieldRole::bound}, *slice->start);
    if (slice->stop) use(Field{"stop", FieldRole::bound}, *slice->stop);
    use(Field{"step", FieldRole::step}, slice->step);
  } else if (auto* list = std::get_if<item::List>(&one)) {
    for (auto& entry : list->indices) use(Field{"indices", FieldRole::indices}, entry);
  }
}

/// Calls `use(field, integer)` for each `Int` in the arguments of `op`, lists included.
void for_each_integer(auto& op, auto&& use) {
  for_each_field(op, [&](const Field& field, auto& argument) {
    using Argument = std::remove_cvref_t<decltype(argument)>;
    if constexpr (OneOf<Argument, Int>) {
      use(field, argument);
    } else if constexpr (OneOf<Argument, std::optional<Int>>) {
      if (argument) use(field, *argument);
    } else if constexpr (OneOf<Argument, Ints, AxisPair>) {
      for (auto& integer : argument) use(field, integer);
    } else if constexpr (OneOf<Argument, Subscript>) {
      for (auto& one : argument) for_each_integer_in_item(one, use);
    } else {
      static_assert(OneOf<Argument, std::uint32_t, F32, Values, Slot, Slots, Mask, PadMode, Piece>,
                    "say here which integers this type of argument holds");
    }
  });
}

/// Lambdas as one overload set, for `std::visit`.
template <class... Cases>
struct Overloaded : Cases... {
  using Cases::operator()...;
};
template <class... Cases>
Overloaded(Cases...) -> Overloaded<Cases...>;

}  // namespace tensorlaws::detail
