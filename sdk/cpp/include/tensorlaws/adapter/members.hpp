#pragma once

#include <concepts>
#include <limits>
#include <optional>
#include <ranges>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include <tensorlaws/core/any_operation.hpp>
#include <tensorlaws/core/options.hpp>

// Finds an adapter's functions by name, and refuses one whose signature is wrong.
namespace tensorlaws::detail {

template <class A>
struct DeclaredElement {
  using Type = float;
};

template <class A>
  requires requires { typename A::Element; }
struct DeclaredElement<A> {
  using Type = typename A::Element;
};

template <class A>
using ElementOf = typename DeclaredElement<A>::Type;

/// What a call needs besides the arguments of its step.
template <class A>
struct Operands {
  typename A::Tensor* tensor = nullptr;
  std::vector<typename A::Tensor*> others = {};
  std::span<const ElementOf<A>> values = {};
  ElementOf<A> value = {};
  typename A::Tensor* destination = nullptr;

  std::vector<typename A::Tensor*> all() const {
    std::vector<typename A::Tensor*> tensors{tensor};
    tensors.insert(tensors.end(), others.begin(), others.end());
    return tensors;
  }
};

inline std::span<const Int> list(const Ints& integers) { return integers; }

inline std::span<const std::uint8_t> list(const Mask& mask) { return mask; }
inline std::span<const SubscriptItem> list(const Subscript& items) { return items; }
inline std::span<const PickItem> list(const PickItems& items) { return items; }

template <class Tensor>
std::span<Tensor* const> list(const std::vector<Tensor*>& tensors) {
  return tensors;
}

template <class... T>
struct Types {};

template <class... T>
Types<T...> types_of(T&&...);

template <class R, class... P>
Types<P...> parameters_of(R (*)(P...));
template <class R, class C, class... P>
Types<P...> parameters_of(R (C::*)(P...));
template <class R, class C, class... P>
Types<P...> parameters_of(R (C::*)(P...) const);

/// Whether a parameter takes every value of an argument unchanged. C++ would narrow an `int64` to
/// an `int`, or pass a NaN through a `double`, in silence, and the laws would blame the library.
template <class Parameter, class Argument>
constexpr bool keeps() {
  if constexpr (std::is_arithmetic_v<Parameter> && std::is_arithmetic_v<Argument>) {
    using To = std::numeric_limits<Parameter>;
    using From = std::numeric_limits<Argument>;
    if (!To::is_integer || !From::is_integer || std::is_same_v<Argument, bool>)
      return std::is_same_v<Parameter, Argument>;
    return To::digits >= From::digits && (To::is_signed || !From::is_signed);
  } else if constexpr (std::is_same_v<Argument, std::optional<Int>>) {
    return requires { requires keeps<typename Parameter::value_type, Int>(); };
  }
  return true;
}

template <class... P, class... X>
constexpr bool keeps_all(Types<P...> /*parameters*/, Types<X...> /*arguments*/) {
  if constexpr (sizeof...(P) == sizeof...(X)) {
    return (keeps<std::remove_cvref_t<P>, std::remove_cvref_t<X>>() && ...);
  }
  return true;
}

namespace gives {

template <class R, class A>
concept tensor = std::convertible_to<R, typename A::Tensor>;
template <class R, class A>
concept tensors = std::ranges::random_access_range<R> && tensor<std::ranges::range_value_t<R>, A>;
template <class R, class A>
concept nothing = std::is_void_v<R>;
template <class R, class A>
concept cell = std::same_as<std::remove_cvref_t<R>, ElementOf<A>> ||
               (std::same_as<std::remove_cvref_t<R>, F32> && std::same_as<ElementOf<A>, float>);
template <class R, class A>
concept maybe_cell =
    cell<typename std::remove_cvref_t<R>::value_type, A> && requires(R r) { r.has_value(); };
template <class R, class A>
concept cells = std::ranges::range<R> && cell<std::ranges::range_value_t<R>, A>;
template <class R, class A>
concept count = std::integral<std::remove_cvref_t<R>>;
template <class R, class A>
concept extents = std::ranges::range<R> && std::integral<std::ranges::range_value_t<R>>;
template <class R, class A>
concept text = std::convertible_to<R, std::string_view>;

}  // namespace gives

/// The functions that are not operations. `Choices` is the key of `begin`.
struct DimsOf {};
struct NumelOf {};
struct ValuesOf {};
struct DtypeOf {};

template <class Pointer>
concept FunctionPointer = std::is_member_function_pointer_v<Pointer> ||
                          std::is_function_v<std::remove_pointer_t<Pointer>>;

/// An argument that suits any parameter.
struct Anything {
  template <class T>
  operator T&() const;
};

template <std::size_t>
using AnythingAt = Anything&;

/// Whether `Call` takes an adapter and some number of arguments, up to `Most`. That finds a public
/// function which is overloaded or a template, and so has no address.
template <class Call, class A, std::size_t Most = 6>
constexpr bool takes_something() {
  const bool takes_most = []<std::size_t... K>(std::index_sequence<K...>) {
    return std::is_invocable_v<Call, A&, AnythingAt<K>...>;
  }(std::make_index_sequence<Most>());
  if constexpr (Most == 0) {
    return takes_most;
  } else {
    return takes_most || takes_something<Call, A, Most - 1>();
  }
}

/// `Member<Key>::usable<A>()` says whether the adapter has the function, and `call` calls it.
template <class Key>
struct Member;

// A member of any signature, even overloaded, clashes with the decoy's of the same name.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define TENSORLAWS_MEMBER(Key, Gives, name, signature, ...)                                        \
  template <>                                                                                      \
  struct Member<Key> {                                                                             \
    struct Decoy {                                                                                 \
      int name;                                                                                    \
    };                                                                                             \
    template <class A>                                                                             \
    struct Both : std::conditional_t<std::is_final_v<A>, Types<>, A>, Decoy {};                    \
                                                                                                   \
    template <class A>                                                                             \
    static constexpr bool named = requires { &A::name; } || !requires { &Both<A>::name; };         \
                                                                                                   \
    template <class A>                                                                             \
    static constexpr bool fits = requires(A& adapter, Operands<A>& in, const Key& o) {             \
      { adapter.name(__VA_ARGS__) } -> gives::Gives<A>;                                            \
    } && !requires(Operands<A>& in, const Key& o) {                                                \
      requires !keeps_all(decltype(parameters_of(&A::name)){}, decltype(types_of(__VA_ARGS__)){}); \
    };                                                                                             \
                                                                                                   \
    struct Call {                                                                                  \
      template <class A, class... X>                                                               \
      auto operator()(A& adapter, X&... x) const -> decltype(void(adapter.name(x...)));            \
    };                                                                                             \
                                                                                                   \
    template <class A>                                                                             \
    static constexpr bool is_public() {                                                            \
      if constexpr (                                                                               \
          requires(A& adapter, Operands<A>& in, const Key& o) { adapter.name(__VA_ARGS__); } ||    \
          requires { requires FunctionPointer<decltype(&A::name)>; }) {                            \
        return true;                                                                               \
      } else if constexpr (named<A> || std::is_final_v<A>) {                                       \
        return takes_something<Call, A>();                                                         \
      } else {                                                                                     \
        return false;                                                                              \
      }                                                                                            \
    }                                                                                              \
                                                                                                   \
    template <class A>                                                                             \
    static constexpr bool usable() {                                                               \
      constexpr bool signature_is_right = fits<A> || !is_public<A>();                              \
      static_assert(signature_is_right,                                                            \
                    "tensorlaws: the adapter's " #name                                             \
                    " must be a private helper, or be declared as: " signature);                   \
      return fits<A>;                                                                              \
    }                                                                                              \
                                                                                                   \
    template <class A>                                                                             \
    static decltype(auto) call(A& adapter, [[maybe_unused]] const Operands<A>& in,                 \
                               [[maybe_unused]] const Key& o = {}) {                               \
      return adapter.name(__VA_ARGS__);                                                            \
    }                                                                                              \
  }
// NOLINTEND(bugprone-macro-parentheses)

/// The key of the function that does what `One` does, and writes the result to a destination.
template <class One>
struct Into : One {};

/// An operation that has such a function too.
#define TENSORLAWS_COPY(Key, name, parameters, ...)                                      \
  TENSORLAWS_MEMBER(Key, tensor, name, "Tensor " #name "(" parameters ")", __VA_ARGS__); \
  TENSORLAWS_MEMBER(Into<Key>, nothing, name##_into,                                     \
                    "void " #name "_into(" parameters ", Tensor& out)", __VA_ARGS__,     \
                    *in.destination)

// clang-format off
TENSORLAWS_MEMBER(DimsOf, extents, dims,
    "std::vector<std::int64_t> dims(const Tensor&)", *in.tensor);
TENSORLAWS_MEMBER(NumelOf, count, numel,
    "std::int64_t numel(const Tensor&)", *in.tensor);
TENSORLAWS_MEMBER(ValuesOf, cells, values,
    "std::vector<float> values(const Tensor&)", *in.tensor);
TENSORLAWS_MEMBER(DtypeOf, text, dtype_of,
    "std::string dtype_of(const Tensor&)", *in.tensor);
TENSORLAWS_MEMBER(Choices, nothing, begin,
    "void begin(const tensorlaws::Choices&)", o);
TENSORLAWS_MEMBER(op::Filled, tensor, filled,
    "Tensor filled(std::span<const std::int64_t> dims, float fill)", list(o.dims), in.value);
TENSORLAWS_MEMBER(op::FromValues, tensor, from_values,
    "Tensor from_values(std::span<const std::int64_t> dims, std::span<const float> values)",
    list(o.dims), in.values);
TENSORLAWS_MEMBER(op::Read, cell, read,
    "float read(const Tensor&, std::span<const std::int64_t> coordinate)", *in.tensor, list(o.at));
TENSORLAWS_MEMBER(op::ReadFlat, cell, read_flat,
    "float read_flat(const Tensor&, std::int64_t index)", *in.tensor, o.index);
TENSORLAWS_MEMBER(op::Observe, maybe_cell, observe,
    "std::optional<float> observe(const Tensor&, std::uint32_t index)", *in.tensor, o.index);
TENSORLAWS_MEMBER(op::Write, nothing, write,
    "void write(Tensor&, std::span<const std::int64_t> coordinate, float value)",
    *in.tensor, list(o.at), in.value);
TENSORLAWS_MEMBER(op::WriteFlat, nothing, write_flat,
    "void write_flat(Tensor&, std::int64_t index, float value)",
    *in.tensor, o.index, in.value);
TENSORLAWS_MEMBER(op::Assign, nothing, assign,
    "void assign(Tensor& target, Tensor& source)", *in.tensor, *in.others[0]);
TENSORLAWS_COPY(op::Clone, clone,
    "Tensor&", *in.tensor);
TENSORLAWS_COPY(op::Reshape, reshape,
    "Tensor&, std::span<const std::int64_t> dims", *in.tensor, list(o.dims));
TENSORLAWS_COPY(op::Permute, permute,
    "Tensor&, std::span<const std::int64_t> axes", *in.tensor, list(o.axes));
TENSORLAWS_COPY(op::Transpose, transpose,
    "Tensor&, std::int64_t a, std::int64_t b", *in.tensor, o.axes[0], o.axes[1]);
TENSORLAWS_COPY(op::BroadcastTo, broadcast_to,
    "Tensor&, std::span<const std::int64_t> dims", *in.tensor, list(o.dims));
TENSORLAWS_COPY(op::Slice, slice,
    "Tensor&, std::int64_t axis, std::optional<std::int64_t> start, "
    "std::optional<std::int64_t> stop, std::int64_t step",
    *in.tensor, o.axis, o.start, o.stop, o.step);
TENSORLAWS_COPY(op::Narrow, narrow,
    "Tensor&, std::int64_t axis, std::int64_t start, std::int64_t length",
    *in.tensor, o.axis, o.start, o.length);
TENSORLAWS_COPY(op::Select, select,
    "Tensor&, std::int64_t axis, std::int64_t index", *in.tensor, o.axis, o.index);
TENSORLAWS_COPY(op::Squeeze, squeeze,
    "Tensor&, std::int64_t axis", *in.tensor, o.axis);
TENSORLAWS_COPY(op::Unsqueeze, unsqueeze,
    "Tensor&, std::int64_t axis", *in.tensor, o.axis);
TENSORLAWS_COPY(op::Flip, flip,
    "Tensor&, std::int64_t axis", *in.tensor, o.axis);

TENSORLAWS_COPY(op::IndexSelect, index_select,
    "Tensor&, std::int64_t axis, std::span<const std::int64_t> indices",
    *in.tensor, o.axis, list(o.indices));
TENSORLAWS_COPY(op::Gather, gather,
    "Tensor&, std::int64_t axis, std::span<const std::int64_t> dims, "
    "std::span<const std::int64_t> indices", *in.tensor, o.axis, list(o.dims), list(o.indices));
TENSORLAWS_COPY(op::Scatter, scatter,
    "Tensor&, std::int64_t axis, std::span<const std::int64_t> indices, "
    "Tensor& source", *in.tensor, o.axis, list(o.indices), *in.others[0]);
TENSORLAWS_COPY(op::Subscript, subscript,
    "Tensor&, std::span<const tensorlaws::SubscriptItem> items",
    *in.tensor, list(o.items));
TENSORLAWS_COPY(op::Replace, replace,
    "Tensor&, std::span<const tensorlaws::SubscriptItem> items, Tensor& source",
    *in.tensor, list(o.items), *in.others[0]);
TENSORLAWS_MEMBER(op::Split, tensors, split,
    "std::vector<Tensor> split(Tensor&, std::int64_t axis, std::span<const std::int64_t> sizes)",
    *in.tensor, o.axis, list(o.sizes));
TENSORLAWS_COPY(op::Concat, concat,
    "std::span<Tensor* const> tensors, std::int64_t axis", list(in.all()), o.axis);
TENSORLAWS_COPY(op::Stack, stack,
    "std::span<Tensor* const> tensors, std::int64_t axis", list(in.all()), o.axis);
TENSORLAWS_COPY(op::Pad, pad,
    "Tensor&, std::span<const std::int64_t> before, "
    "std::span<const std::int64_t> after, tensorlaws::PadMode mode, float value",
    *in.tensor, list(o.before), list(o.after), o.mode, in.value);
TENSORLAWS_COPY(op::Tile, tile,
    "Tensor&, std::span<const std::int64_t> counts", *in.tensor, list(o.counts));
TENSORLAWS_COPY(op::Repeat, repeat,
    "Tensor&, std::int64_t axis, std::span<const std::int64_t> counts",
    *in.tensor, o.axis, list(o.counts));
TENSORLAWS_COPY(op::Roll, roll,
    "Tensor&, std::int64_t axis, std::int64_t shift", *in.tensor, o.axis, o.shift);
TENSORLAWS_COPY(op::Where, where,
    "Tensor&, std::span<const std::uint8_t> mask, Tensor& other",
    *in.tensor, list(o.mask), *in.others[0]);
TENSORLAWS_COPY(op::Pointwise, pointwise,
    "Tensor&", *in.tensor);
TENSORLAWS_COPY(op::Pick, pick,
    "Tensor&, std::span<const tensorlaws::PickItem> items", *in.tensor, list(o.items));
TENSORLAWS_MEMBER(op::Put, nothing, put,
    "void put(Tensor&, std::span<const tensorlaws::PickItem> items, Tensor& source)",
    *in.tensor, list(o.items), *in.others[0]);
TENSORLAWS_COPY(op::PutCopy, put_copy,
    "Tensor&, std::span<const tensorlaws::PickItem> items, Tensor& source",
    *in.tensor, list(o.items), *in.others[0]);
TENSORLAWS_COPY(op::Triangle, triangle,
    "Tensor&, bool upper, std::int64_t diagonal", *in.tensor, o.upper, o.diagonal);
TENSORLAWS_COPY(op::Exchange, exchange,
    "Tensor&", *in.tensor);
// clang-format on

#undef TENSORLAWS_COPY
#undef TENSORLAWS_MEMBER

/// Every adapter can be inspected, through `dims` and `values` or `read`.
template <>
struct Member<op::Inspect> {
  template <class A>
  static constexpr bool named = true;
  template <class A>
  static constexpr bool usable() {
    return true;
  }
};

template <class One, class A>
constexpr bool takes_a_destination() {
  if constexpr (One::role == Role::layout && !std::is_same_v<One, op::Split>) {
    return Member<Into<One>>::template usable<A>();
  } else {
    return false;
  }
}

template <class A>
std::vector<Option> options_of() {
  constexpr bool declared = requires {
    { A::options() } -> std::convertible_to<std::vector<Option>>;
  };
  static_assert(
      declared || !requires { requires FunctionPointer<decltype(&A::options)>; },
      "tensorlaws: the adapter's options must be a private helper, or be declared as: "
      "static std::vector<tensorlaws::Option> options()");
  if constexpr (declared) return A::options();
  return {};
}

struct ProfileDecoy {
  int profile;
};

template <class A>
struct WithProfileDecoy : std::conditional_t<std::is_final_v<A>, Types<>, A>, ProfileDecoy {};

template <class A>
Profile profile_of() {
  constexpr bool declared = requires {
    { A::profile() } -> std::convertible_to<Profile>;
  };
  constexpr bool named = requires { &A::profile; } || !requires { &WithProfileDecoy<A>::profile; };
  static_assert(declared || !named,
                "tensorlaws: the adapter's profile must be public, and declared as: static "
                "tensorlaws::Profile profile()");
  if constexpr (declared) return A::profile();
  return {};
}

}  // namespace tensorlaws::detail
