#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string_view>
#include <variant>

#include <tensorlaws/core/arguments.hpp>
#include <tensorlaws/core/f32.hpp>
#include <tensorlaws/core/fields.hpp>
#include <tensorlaws/core/limits.hpp>
#include <tensorlaws/core/pick_items.hpp>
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

struct IndexSelect {
  static constexpr std::string_view name = "index_select";
  static constexpr Role role = Role::layout;
  static constexpr Sharing sharing() { return {}; }
  Int axis = 0;
  Ints indices = {};
  static void fields(auto& op, auto&& field) {
    field(Field{"axis", FieldRole::axis}, op.axis);
    field(Field{"indices", FieldRole::indices}, op.indices);
  }
};

struct Gather {
  static constexpr std::string_view name = "gather";
  static constexpr Role role = Role::layout;
  static constexpr Sharing sharing() { return {}; }
  Int axis = 0;
  Ints dims = {};
  Ints indices = {};
  static void fields(auto& op, auto&& field) {
    field(Field{"axis", FieldRole::axis}, op.axis);
    field(Field{"dims", FieldRole::extents}, op.dims);
    field(Field{"indices", FieldRole::indices}, op.indices);
  }
};

struct Scatter {
  static constexpr std::string_view name = "scatter";
  static constexpr Role role = Role::layout;
  static constexpr Sharing sharing() { return {}; }
  Int axis = 0;
  Ints indices = {};
  Slot from{};
  static void fields(auto& op, auto&& field) {
    field(Field{"axis", FieldRole::axis}, op.axis);
    field(Field{"indices", FieldRole::indices}, op.indices);
    field(Field{"from", FieldRole::other_input}, op.from);
  }
};

struct Subscript {
  static constexpr std::string_view name = "subscript";
  static constexpr Role role = Role::layout;
  Sharing sharing() const {
    if (std::ranges::any_of(items, picks_positions)) return {};
    return {&Aliasing::subscript, Arrangement::strided};
  }
  tensorlaws::Subscript items = {};
  static void fields(auto& op, auto&& field) { field(Field{"items", FieldRole::items}, op.items); }
};

struct Replace {
  static constexpr std::string_view name = "replace";
  static constexpr Role role = Role::layout;
  static constexpr Sharing sharing() { return {}; }
  tensorlaws::Subscript items = {};
  Slot from{};
  static void fields(auto& op, auto&& field) {
    field(Field{"items", FieldRole::items}, op.items);
    field(Field{"from", FieldRole::other_input}, op.from);
  }
};

struct Split {
  static constexpr std::string_view name = "split";
  static constexpr Role role = Role::layout;
  static constexpr Sharing sharing() { return {&Aliasing::split, Arrangement::strided}; }
  Int axis = 0;
  Ints sizes = {};
  Piece piece{};
  static void fields(auto& op, auto&& field) {
    field(Field{"axis", FieldRole::axis}, op.axis);
    field(Field{"sizes", FieldRole::counts}, op.sizes);
    field(Field{"piece", FieldRole::piece}, op.piece);
  }
};

struct Concat {
  static constexpr std::string_view name = "concat";
  static constexpr Role role = Role::layout;
  static constexpr Sharing sharing() { return {}; }
  Slots with = {};
  Int axis = 0;
  static void fields(auto& op, auto&& field) {
    field(Field{"with", FieldRole::other_input}, op.with);
    field(Field{"axis", FieldRole::axis}, op.axis);
  }
};

struct Stack {
  static constexpr std::string_view name = "stack";
  static constexpr Role role = Role::layout;
  static constexpr Sharing sharing() { return {}; }
  Slots with = {};
  Int axis = 0;
  static void fields(auto& op, auto&& field) {
    field(Field{"with", FieldRole::other_input}, op.with);
    field(Field{"axis", FieldRole::new_axis}, op.axis);
  }
};

struct Pad {
  static constexpr std::string_view name = "pad";
  static constexpr Role role = Role::layout;
  static constexpr Sharing sharing() { return {}; }
  Ints before = {};
  Ints after = {};
  PadMode mode = PadMode::constant;
  F32 value = {};
  static void fields(auto& op, auto&& field) {
    field(Field{"before", FieldRole::axis_counts}, op.before);
    field(Field{"after", FieldRole::axis_counts}, op.after);
    field(Field{"mode", FieldRole::mode}, op.mode);
    field(Field{"value", FieldRole::value, true}, op.value);
  }
};

struct Tile {
  static constexpr std::string_view name = "tile";
  static constexpr Role role = Role::layout;
  static constexpr Sharing sharing() { return {}; }
  Ints counts = {};
  static void fields(auto& op, auto&& field) {
    field(Field{"counts", FieldRole::axis_counts}, op.counts);
  }
};

struct Repeat {
  static constexpr std::string_view name = "repeat";
  static constexpr Role role = Role::layout;
  static constexpr Sharing sharing() { return {}; }
  Int axis = 0;
  Ints counts = {};
  static void fields(auto& op, auto&& field) {
    field(Field{"axis", FieldRole::axis}, op.axis);
    field(Field{"counts", FieldRole::counts}, op.counts);
  }
};

struct Roll {
  static constexpr std::string_view name = "roll";
  static constexpr Role role = Role::layout;
  static constexpr Sharing sharing() { return {}; }
  Int axis = 0;
  Int shift = 0;
  static void fields(auto& op, auto&& field) {
    field(Field{"axis", FieldRole::axis}, op.axis);
    field(Field{"shift", FieldRole::shift}, op.shift);
  }
};

struct Where {
  static constexpr std::string_view name = "where";
  static constexpr Role role = Role::layout;
  static constexpr Sharing sharing() { return {}; }
  Mask mask = {};
  Slot from{};
  static void fields(auto& op, auto&& field) {
    field(Field{"mask", FieldRole::mask}, op.mask);
    field(Field{"from", FieldRole::other_input}, op.from);
  }
};

/// A copy that a library makes with an elementwise kernel.
struct Pointwise {
  static constexpr std::string_view name = "pointwise";
  static constexpr Role role = Role::layout;
  static constexpr Sharing sharing() { return {}; }
  static void fields(auto& /*op*/, auto&& /*field*/) {}
};

struct Pick {
  static constexpr std::string_view name = "pick";
  static constexpr Role role = Role::layout;
  static constexpr Sharing sharing() { return {}; }
  PickItems items = {};
  static void fields(auto& op, auto&& field) { field(Field{"items", FieldRole::items}, op.items); }
};

struct Put {
  static constexpr std::string_view name = "put";
  static constexpr Role role = Role::change;
  PickItems items = {};
  Slot from{};
  static void fields(auto& op, auto&& field) {
    field(Field{"items", FieldRole::items}, op.items);
    field(Field{"from", FieldRole::other_input}, op.from);
  }
};

struct PutCopy {
  static constexpr std::string_view name = "put_copy";
  static constexpr Role role = Role::layout;
  static constexpr Sharing sharing() { return {}; }
  PickItems items = {};
  Slot from{};
  static void fields(auto& op, auto&& field) { Put::fields(op, field); }
};

struct Triangle {
  static constexpr std::string_view name = "triangle";
  static constexpr Role role = Role::layout;
  static constexpr Sharing sharing() { return {}; }
  bool upper = false;
  Int diagonal = 0;
  static void fields(auto& op, auto&& field) {
    field(Field{"upper", FieldRole::mode}, op.upper);
    field(Field{"diagonal", FieldRole::shift}, op.diagonal);
  }
};

/// Out of the library and back in.
struct Exchange {
  static constexpr std::string_view name = "exchange";
  static constexpr Role role = Role::layout;
  static constexpr Sharing sharing() { return {&Aliasing::exchange, Arrangement::in_order}; }
  static void fields(auto& /*op*/, auto&& /*field*/) {}
};

}  // namespace op

/// The order decides which cases a seed draws.
using OpVariant =
    std::variant<op::Filled, op::FromValues, op::Inspect, op::Read, op::ReadFlat, op::Observe,
                 op::Write, op::WriteFlat, op::Assign, op::Clone, op::Reshape, op::Permute,
                 op::Transpose, op::BroadcastTo, op::Slice, op::Narrow, op::Select, op::Squeeze,
                 op::Unsqueeze, op::Flip, op::IndexSelect, op::Gather, op::Scatter, op::Subscript,
                 op::Replace, op::Split, op::Concat, op::Stack, op::Pad, op::Tile, op::Repeat,
                 op::Roll, op::Where, op::Pointwise, op::Pick, op::Put, op::PutCopy, op::Triangle,
                 op::Exchange>;

/// A request. To copy so large a variant takes much code, which is compiled once this way.
struct Op : OpVariant {
  using OpVariant::OpVariant;
  Op();
  Op(const Op& other);
  Op(Op&& other) noexcept;
  Op& operator=(const Op& other);
  Op& operator=(Op&& other) noexcept;
  ~Op();

  /// A tensor that the result is written to, and that then is the result.
  std::optional<Slot> into;
};

}  // namespace tensorlaws::detail
