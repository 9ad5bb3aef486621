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
#include <tensorlaws/core/limits.hpp>
#include <tensorlaws/core/profile.hpp>
#include <tensorlaws/core/values.hpp>

// Each operation as plain data. `fields` lists its arguments in the adapter's order, under their
// names in a case file; files, reports, the wire and the shrinker all work from that list.
namespace tensorlaws::detail {

/// The place of a named tensor in a program.
enum class Slot : std::uint32_t {};

constexpr std::size_t index_of(Slot slot) { return static_cast<std::size_t>(slot); }

using AxisPair = std::array<Int, 2>;

enum class Role {
  source,  ///< makes a tensor from nothing
  layout,  ///< makes a tensor from another
  look,    ///< changes nothing
  change,  ///< writes cells
};

namespace op {

struct Filled {
  static constexpr std::string_view name = "filled";
  static constexpr Role role = Role::source;
  Ints dims;
  F32 value;
  static void fields(auto& op, auto&& field) {
    field("dims", op.dims);
    field("value", op.value);
  }
};

struct FromValues {
  static constexpr std::string_view name = "from_values";
  static constexpr Role role = Role::source;
  Ints dims;
  Values values;
  static void fields(auto& op, auto&& field) {
    field("dims", op.dims);
    field("values", op.values);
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
  static void fields(auto& op, auto&& field) { field("at", op.at); }
};

struct ReadFlat {
  static constexpr std::string_view name = "read_flat";
  static constexpr Role role = Role::look;
  Int index = 0;
  static void fields(auto& op, auto&& field) { field("index", op.index); }
};

struct Observe {
  static constexpr std::string_view name = "observe";
  static constexpr Role role = Role::look;
  std::uint32_t index = 0;
  static void fields(auto& op, auto&& field) { field("index", op.index); }
};

struct Write {
  static constexpr std::string_view name = "write";
  static constexpr Role role = Role::change;
  Ints at;
  F32 value;
  static void fields(auto& op, auto&& field) {
    field("at", op.at);
    field("value", op.value);
  }
};

struct WriteFlat {
  static constexpr std::string_view name = "write_flat";
  static constexpr Role role = Role::change;
  Int index = 0;
  F32 value;
  static void fields(auto& op, auto&& field) {
    field("index", op.index);
    field("value", op.value);
  }
};

struct Assign {
  static constexpr std::string_view name = "assign";
  static constexpr Role role = Role::change;
  Slot from{};
  static void fields(auto& op, auto&& field) { field("from", op.from); }
};

struct Clone {
  static constexpr std::string_view name = "clone";
  static constexpr Role role = Role::layout;
  static constexpr auto aliasing = &Aliasing::clone;
  static void fields(auto& /*op*/, auto&& /*field*/) {}
};

struct Reshape {
  static constexpr std::string_view name = "reshape";
  static constexpr Role role = Role::layout;
  static constexpr auto aliasing = &Aliasing::reshape;
  Ints dims;
  static void fields(auto& op, auto&& field) { field("dims", op.dims); }
};

struct Permute {
  static constexpr std::string_view name = "permute";
  static constexpr Role role = Role::layout;
  static constexpr auto aliasing = &Aliasing::permute;
  Ints axes;
  static void fields(auto& op, auto&& field) { field("axes", op.axes); }
};

struct Transpose {
  static constexpr std::string_view name = "transpose";
  static constexpr Role role = Role::layout;
  static constexpr auto aliasing = &Aliasing::transpose;
  AxisPair axes{};
  static void fields(auto& op, auto&& field) { field("axes", op.axes); }
};

struct BroadcastTo {
  static constexpr std::string_view name = "broadcast_to";
  static constexpr Role role = Role::layout;
  static constexpr auto aliasing = &Aliasing::broadcast_to;
  Ints dims;
  static void fields(auto& op, auto&& field) { field("dims", op.dims); }
};

struct Slice {
  static constexpr std::string_view name = "slice";
  static constexpr Role role = Role::layout;
  static constexpr auto aliasing = &Aliasing::slice;
  Int axis = 0;
  std::optional<Int> start = {};
  std::optional<Int> stop = {};
  Int step = 1;
  static void fields(auto& op, auto&& field) {
    field("axis", op.axis);
    field("start", op.start);
    field("stop", op.stop);
    field("step", op.step);
  }
};

struct Narrow {
  static constexpr std::string_view name = "narrow";
  static constexpr Role role = Role::layout;
  static constexpr auto aliasing = &Aliasing::narrow;
  Int axis = 0;
  Int start = 0;
  Int length = 0;
  static void fields(auto& op, auto&& field) {
    field("axis", op.axis);
    field("start", op.start);
    field("length", op.length);
  }
};

struct Select {
  static constexpr std::string_view name = "select";
  static constexpr Role role = Role::layout;
  static constexpr auto aliasing = &Aliasing::select;
  Int axis = 0;
  Int index = 0;
  static void fields(auto& op, auto&& field) {
    field("axis", op.axis);
    field("index", op.index);
  }
};

struct Squeeze {
  static constexpr std::string_view name = "squeeze";
  static constexpr Role role = Role::layout;
  static constexpr auto aliasing = &Aliasing::squeeze;
  Int axis = 0;
  static void fields(auto& op, auto&& field) { field("axis", op.axis); }
};

struct Unsqueeze {
  static constexpr std::string_view name = "unsqueeze";
  static constexpr Role role = Role::layout;
  static constexpr auto aliasing = &Aliasing::unsqueeze;
  Int axis = 0;
  static void fields(auto& op, auto&& field) { field("axis", op.axis); }
};

struct Flip {
  static constexpr std::string_view name = "flip";
  static constexpr Role role = Role::layout;
  static constexpr auto aliasing = &Aliasing::flip;
  Int axis = 0;
  static void fields(auto& op, auto&& field) { field("axis", op.axis); }
};

}  // namespace op

using Op = std::variant<op::Filled, op::FromValues, op::Inspect, op::Read, op::ReadFlat,
                        op::Observe, op::Write, op::WriteFlat, op::Assign, op::Clone, op::Reshape,
                        op::Permute, op::Transpose, op::BroadcastTo, op::Slice, op::Narrow,
                        op::Select, op::Squeeze, op::Unsqueeze, op::Flip>;

inline constexpr std::size_t op_count = std::variant_size_v<Op>;

/// A set of operations, by `Op::index()`.
using OpSet = std::bitset<op_count>;

/// The set that holds just `Ops`.
template <class... Ops>
OpSet ops() {
  OpSet set;
  (set.set(Op(Ops{}).index()), ...);
  return set;
}

/// One of each operation, with blank arguments, in the order of `Op::index()`.
const std::array<Op, op_count>& blank_ops();

std::string_view name_of(const Op& op);
Role role_of(const Op& op);
bool makes_tensor(const Op& op);
/// Whether `op` gives one value, where every other shows a tensor.
bool gives_value(const Op& op);

/// Where a profile declares the aliasing of `op`: null, unless it is a layout operation.
Alias Aliasing::* aliasing_entry(const Op& op);

/// Whether the result of `op` shares cells with its input: never, unless it is a layout operation.
Alias alias_of(const Op& op, const Aliasing& aliasing);

/// The extents that `op` asks for, or null if it names none.
const Ints* requested_dims(const Op& op);
Ints* requested_dims(Op& op);

/// Calls `field(name, argument)` for each argument of `op`, which may be const.
void for_each_field(auto& op, auto&& field) {
  std::visit([&](auto& one) { std::remove_cvref_t<decltype(one)>::fields(one, field); }, op);
}

/// Calls `field(name, integer)` for each integer in the arguments of `op`, lists included.
void for_each_integer(auto& op, auto&& field) {
  for_each_field(op, [&](std::string_view name, auto& argument) {
    using Argument = std::remove_cvref_t<decltype(argument)>;
    if constexpr (std::is_same_v<Argument, Int>) {
      field(name, argument);
    } else if constexpr (std::is_same_v<Argument, std::optional<Int>>) {
      if (argument) field(name, *argument);
    } else if constexpr (std::is_same_v<Argument, Ints> || std::is_same_v<Argument, AxisPair>) {
      for (auto& integer : argument) field(name, integer);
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
