#pragma once

#include <algorithm>
#include <string_view>

#include <tensorlaws/core/arguments.hpp>
#include <tensorlaws/core/f32.hpp>
#include <tensorlaws/core/fields.hpp>

// The operations that pick, join, pad and repeat, as plain data like those in operations.hpp.
namespace tensorlaws::detail::op {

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

}  // namespace tensorlaws::detail::op
