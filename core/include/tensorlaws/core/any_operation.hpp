#pragma once

#include <array>
#include <bitset>
#include <cstddef>
#include <type_traits>

#include <tensorlaws/core/operations.hpp>

// What can be asked of any operation, and how to walk its arguments.
namespace tensorlaws::detail {

inline constexpr std::size_t op_count = std::variant_size_v<OpVariant>;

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
             op::Pointwise, op::Pick, op::Put, op::PutCopy, op::Triangle>();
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

/// Whether `op` writes cells of a tensor that is there already.
bool writes_cells(const Op& op);

/// Whether an operation of this kind can be given a destination.
bool can_take_a_destination(const Op& op);

/// Only a layout operation has any, and none with a destination.
Sharing sharing_of(const Op& op);
/// Whether the result of `op` shares cells with its first input.
Alias alias_of(const Op& op, const Aliasing& aliasing);
/// Whether any of `operations` may give a result that shares cells, besides `exchange`.
bool any_view(const OpSet& operations, const Aliasing& aliasing);

/// The value that `op` fills, writes or pads with. It is +0.0 if `op` names none.
F32 constant_of(const Op& op);

/// The subscript of `op`, or null.
const Subscript* items_of(const Op& op);
Subscript* items_of(Op& op);

/// The items of a `pick`, a `put` or a `put_copy`, or null.
const PickItems* pick_items_of(const Op& op);
PickItems* pick_items_of(Op& op);

/// The extents that `op` asks for, or null if it names none.
const Ints* requested_dims(const Op& op);
Ints* requested_dims(Op& op);

/// The arguments of one request, by address. Code that walks these is compiled once for each type
/// of argument, and not once for each operation.
class Arguments {
 public:
  using Address =
      std::variant<Int*, std::optional<Int>*, std::uint32_t*, Ints*, AxisPair*, F32*, Values*,
                   Slot*, Slots*, Mask*, Subscript*, PickItems*, PadMode*, Piece*, bool*>;

  explicit Arguments(const Op& op);
  const auto* begin() const { return all_.data(); }
  const auto* end() const { return all_.data() + count_; }

 private:
  std::array<std::pair<Field, Address>, 4> all_;
  std::size_t count_ = 0;
};

/// `T`, as const as `Owner` is.
template <class Owner, class T>
using PartOf = std::conditional_t<std::is_const_v<Owner>, const T, T>;

/// Calls `use(field, argument)` for each argument of `op`, which may be const.
template <class AnyOp>
void for_each_field(AnyOp& op, auto&& use) {
  for (const auto& one : Arguments(op)) {
    std::visit(
        [&]<class T>(T* argument) { use(one.first, static_cast<PartOf<AnyOp, T>&>(*argument)); },
        one.second);
  }
}

/// Calls `use(field, argument)` for each argument of type `T`.
template <class T, class AnyOp>
void for_each_field_of_type(AnyOp& op, auto&& use) {
  for (const auto& [field, address] : Arguments(op)) {
    if (auto* argument = std::get_if<T*>(&address))
      use(field, static_cast<PartOf<AnyOp, T>&>(**argument));
  }
}

/// Calls `use(field, integer)` for each `Int` in one item of a subscript or a pick, which may be
/// const.
void for_each_integer_in_item(auto& one, auto&& use) {
  if (auto* index = std::get_if<Int>(&one)) {
    use(Field{"index", FieldRole::position}, *index);
  } else if (auto* slice = std::get_if<item::Slice>(&one)) {
    if (slice->start) use(Field{"start", FieldRole::bound}, *slice->start);
    if (slice->stop) use(Field{"stop", FieldRole::bound}, *slice->stop);
    use(Field{"step", FieldRole::step}, slice->step);
  } else if (auto* list = std::get_if<2>(&one)) {  // A list, or an index.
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
    } else if constexpr (OneOf<Argument, Subscript, PickItems>) {
      for (auto& one : argument) for_each_integer_in_item(one, use);
    } else {
      static_assert(
          OneOf<Argument, std::uint32_t, F32, Values, Slot, Slots, Mask, PadMode, Piece, bool>,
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
