#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <functional>
#include <initializer_list>
#include <ranges>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include <tensorlaws/adapter.hpp>
#include <tensorlaws/adapter/kernel.hpp>
#include <tensorlaws/reference.hpp>

namespace tensorlaws {

/// A tensor that the body has drawn. When the body returns, it must equal its model.
template <class Cell, class Model>
struct KernelTensor : TensorId {
  /// For the kernel: the pointer to coordinate 0, the extents with any rows of a far pool, and the
  /// strides in elements.
  Cell* data;
  Ints dims;
  Ints strides;
  /// A reference tensor, whose cells stand for the elements. For indices and tables, their values.
  Model& model;
};

namespace detail {

/// A `KernelCase` with its element types erased.
class KernelRun {
 public:
  using Cells = KernelTensor<void, reference::Tensor>;
  using Integers = KernelTensor<void, Ints>;

  struct Request {
    std::string_view name;
    const Ints& dims;
    Element element;
    TensorOptions options;
  };

  virtual ~KernelRun() = default;
  virtual Int extent(std::string_view name, const ExtentOptions& options) = 0;
  virtual Int integer(std::string_view name, Int low, Int high) = 0;
  virtual std::size_t choice(std::string_view name, const std::vector<std::string>& labels) = 0;
  virtual Ints lengths(std::string_view name, Int count, const LengthOptions& options) = 0;
  virtual Cells tensor(TensorRole role, Request request) = 0;
  virtual Integers indices(Request request, const IndexOptions& options) = 0;
  virtual Integers table(Request request, const Ints& values) = 0;
  virtual F32 constant(const void* value, std::size_t size) = 0;
  virtual const void* value(F32 cell, std::size_t size) = 0;
  virtual void expect(const void* cells, const Ints& dims, const Element& element,
                      const reference::Tensor& model) = 0;
  [[noreturn]] virtual void reject() = 0;
  /// For the exception that is being handled.
  [[noreturn]] virtual void refuse() = 0;
  virtual void count_a_call() = 0;
};

struct KernelBody {
  KernelOptions options;
  std::function<void(KernelRun&)> run;
};

}  // namespace detail

/// What the body of a `check_kernel` draws from. Every buffer lasts until it returns. A tensor has
/// elements of type `T`, unless the call names another, as in `k.output<std::uint8_t>(...)`.
template <class T>
class KernelCase {
 public:
  explicit KernelCase(detail::KernelRun& run) : run_(run) {}

  /// Often at the edge of a tile, and at times past 65,535.
  Int extent(std::string_view name, const ExtentOptions& options = {}) {
    return run_.extent(name, options);
  }
  /// `auto [rows, columns] = k.extents("rows", "columns");`
  template <class... Names>
  std::array<Int, sizeof...(Names)> extents(const Names&... names) {
    return {extent(names)...};
  }
  /// From `low` to `high`, both included.
  Int integer(std::string_view name, Int low, Int high) { return run_.integer(name, low, high); }
  /// A failure shrinks toward the first.
  template <class Value>
  Value choice(std::string_view name, std::initializer_list<Value> values) {
    std::vector<std::string> labels;
    for (const Value& value : values) labels.push_back(label_of(value, labels.size()));
    return values.begin()[run_.choice(name, labels)];
  }
  /// For a ragged batch: empty, equal and very unequal members.
  Ints lengths(std::string_view name, Int count, const LengthOptions& options = {}) {
    return run_.lengths(name, count, options);
  }

  /// Distinct cells, which the kernel must leave alone.
  template <class Cell = T>
  auto input(std::string_view name, const Ints& dims, const TensorOptions& options = {}) {
    return cells<const Cell>(detail::TensorRole::input, name, dims, options);
  }
  /// Distinct cells, which the kernel changes as the body changes the model.
  template <class Cell = T>
  auto inout(std::string_view name, const Ints& dims, const TensorOptions& options = {}) {
    return cells<Cell>(detail::TensorRole::inout, name, dims, options);
  }
  /// Poison. The body assigns to the model whatever the kernel must write.
  template <class Cell = T>
  auto output(std::string_view name, const Ints& dims, const TensorOptions& options = {}) {
    return cells<Cell>(detail::TensorRole::output, name, dims, options);
  }
  template <class Index = std::int64_t>
  auto indices(std::string_view name, const Ints& dims, const IndexOptions& entries,
               const TensorOptions& options = {}) {
    return typed<const Index>(
        run_.indices({name, dims, detail::element_of<Index>(), options}, entries));
  }
  /// A vector of integers that the body has worked out, such as offsets.
  template <class Index = std::int64_t>
  auto table(std::string_view name, const Ints& values, const TensorOptions& options = {}) {
    return typed<const Index>(
        run_.table({name, {std::ssize(values)}, detail::element_of<Index>(), options}, values));
  }

  struct Input {
    const T* data = nullptr;
    reference::Tensor model;
  };

  /// With no name, a tensor is dense and near.
  Input input(const Ints& dims) {
    const auto made = input({}, dims, {.dense_from = 0, .far = false});
    return {made.data, made.model};
  }
  /// A dense buffer in which the kernel must leave `expected`.
  T* output(const reference::Tensor& expected) {
    const auto made = output({}, expected.dims, {.dense_from = 0, .far = false});
    made.model = expected;
    return made.data;
  }

  /// The cell that stands for `value` in a model, as for a pad.
  template <class Cell = T>
  F32 constant(const std::type_identity_t<Cell>& value) {
    return run_.constant(&value, sizeof value);
  }
  /// The element that a cell of a model stands for, as for packing its bits.
  template <class Cell = T>
  Cell value(F32 cell) {
    detail::Bytes<Cell> bytes;
    std::memcpy(bytes.data(), run_.value(cell, sizeof(Cell)), sizeof(Cell));
    return std::bit_cast<Cell>(bytes);
  }

  /// Calls the kernel, with the `data` of each drawn tensor. An exception is a refusal.
  template <class Function, class... Arguments>
  decltype(auto) call(Function&& function, Arguments&&... arguments) {
    run_.count_a_call();
    try {
      return std::invoke(function, as_data(std::forward<Arguments>(arguments))...);
    } catch (...) {
      run_.refuse();
      throw;
    }
  }
  /// Judges the cells that a kernel made, in row-major order.
  template <std::ranges::contiguous_range Result>
  void expect(const Result& result, const reference::Tensor& model) {
    const Int count = std::ranges::ssize(result);
    run_.expect(std::ranges::data(result),
                count == std::ssize(model.cells) ? model.dims : Ints{count},
                detail::element_of<std::ranges::range_value_t<Result>>(), model);
  }
  /// Draws another case, unless `condition` holds.
  void assume(bool condition) {
    if (!condition) run_.reject();
  }

 private:
  template <class Cell, class Model>
  static KernelTensor<Cell, Model> typed(KernelTensor<void, Model> made) {
    return {{made.number},
            static_cast<Cell*>(made.data),
            std::move(made.dims),
            std::move(made.strides),
            made.model};
  }

  template <class Cell>
  auto cells(detail::TensorRole role, std::string_view name, const Ints& dims,
             const TensorOptions& options) {
    return typed<Cell>(
        run_.tensor(role, {name, dims, detail::element_of<std::remove_const_t<Cell>>(), options}));
  }

  template <class Argument>
  static decltype(auto) as_data(Argument&& argument) {
    if constexpr (std::is_base_of_v<TensorId, std::remove_cvref_t<Argument>>) {
      return argument.data + 0;
    } else {
      return std::forward<Argument>(argument);
    }
  }

  template <class Value>
  static std::string label_of(const Value& value, std::size_t place) {
    if constexpr (std::is_arithmetic_v<Value>) return std::to_string(value);
    if constexpr (std::is_convertible_v<Value, std::string>) return value;
    return "entry " + std::to_string(place);
  }

  detail::KernelRun& run_;
};

}  // namespace tensorlaws
