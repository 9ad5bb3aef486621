#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include <tensorlaws/core/arguments.hpp>
#include <tensorlaws/core/f32.hpp>
#include <tensorlaws/core/limits.hpp>

namespace tensorlaws::detail::mutants {

using List = std::span<const Int>;
using Bound = std::optional<Int>;
using Items = std::span<const SubscriptItem>;
using Flags = std::span<const std::uint8_t>;

struct Tensor {
  std::shared_ptr<std::vector<F32>> storage;
  Int offset = 0;
  Ints dims = {};
  Ints strides = {};
  F32 padding = {};
};

using Tensors = std::span<Tensor* const>;

/// A correct strided library in the usual style, as an adapter that declares no profile. A planted
/// fault overrides a function or two. An operation gives a view wherever strides can express its
/// result, and the profile lets it. A refusal is an exception.
class Library {
 public:
  using Tensor = mutants::Tensor;

  virtual ~Library() = default;

  virtual Tensor filled(List dims, float fill);
  virtual Tensor from_values(List dims, std::span<const float> values);
  virtual Ints dims(const Tensor& t) { return t.dims; }
  virtual Int numel(const Tensor& t) { return count_of(t.dims); }
  virtual std::vector<F32> values(const Tensor& t);

  virtual F32 read(const Tensor& t, List at) { return cell(t, locate(t, at)); }
  virtual F32 read_flat(const Tensor& t, Int index) { return cell(t, locate_flat(t, index)); }
  virtual std::optional<F32> observe(const Tensor& t, std::uint32_t index);
  virtual void write(Tensor& t, List at, float value) { cell(t, locate(t, at)) = value; }
  virtual void write_flat(Tensor& t, Int index, float value) {
    cell(t, locate_flat(t, index)) = value;
  }
  virtual void assign(Tensor& target, Tensor& source);

  virtual Tensor clone(Tensor& t);
  virtual Tensor reshape(Tensor& t, List dims);
  virtual Tensor permute(Tensor& t, List axes);
  virtual Tensor transpose(Tensor& t, Int a, Int b);
  virtual Tensor broadcast_to(Tensor& t, List dims);
  virtual Tensor slice(Tensor& t, Int axis, Bound start, Bound stop, Int step);
  virtual Tensor narrow(Tensor& t, Int axis, Int start, Int length);
  virtual Tensor select(Tensor& t, Int axis, Int index);
  virtual Tensor squeeze(Tensor& t, Int axis);
  virtual Tensor unsqueeze(Tensor& t, Int axis);
  virtual Tensor flip(Tensor& t, Int axis);

  virtual Tensor index_select(Tensor& t, Int axis, List indices);
  virtual Tensor gather(Tensor& t, Int axis, List dims, List indices);
  virtual Tensor scatter(Tensor& t, Int axis, List indices, Tensor& source);
  virtual Tensor subscript(Tensor& t, Items items);
  virtual Tensor replace(Tensor& t, Items items, Tensor& source);
  virtual std::vector<Tensor> split(Tensor& t, Int axis, List sizes);
  virtual Tensor concat(Tensors tensors, Int axis);
  virtual Tensor stack(Tensors tensors, Int axis);
  virtual Tensor pad(Tensor& t, List before, List after, PadMode mode, float value);
  virtual Tensor tile(Tensor& t, List counts);
  virtual Tensor repeat(Tensor& t, Int axis, List counts);
  virtual Tensor roll(Tensor& t, Int axis, Int shift);
  virtual Tensor where(Tensor& t, Flags mask, Tensor& other);
  virtual Tensor pointwise(Tensor& t);

 protected:
  /// The product of the extents. Refuses a negative one, and a product past `int64`.
  virtual Int count_of(List dims);
  /// `position` counted from the front. Refuses one that is not among `count`.
  virtual Int wrap(Int position, Int count);
  /// Where a cell is in the storage.
  virtual Int locate(const Tensor& t, List at);
  virtual Int locate_flat(const Tensor& t, Int index);
  virtual bool is_contiguous(const Tensor& t);
  /// The target of a reshape of `count` cells, checked, and with any -1 inferred.
  virtual Ints resolve(Int count, List dims);
  /// The one copy, behind `clone`, `assign` and a reshape that cannot be a view.
  virtual void copy(const Tensor& to, const Tensor& from);

  /// A subscript with its list or mask still to be applied: those `positions` along `axis` of
  /// `view`.
  struct Selection {
    Tensor view;
    std::optional<Int> axis = {};
    Ints positions = {};
  };
  Selection selection(Tensor& t, Items items);
  /// For each cell of an index of shape `dims`, the place in the storage that it names in `t`.
  Ints gathered_offsets(const Tensor& t, Int axis, List dims, List indices);
  /// A copy in which axis `axis` is `extent` long, and position `i` is that of `t` at `source(i)`.
  Tensor remapped(const Tensor& t, Int axis, Int extent, const std::function<Int(Int)>& source);
  /// The sum, which is refused if a term is negative or it is past `int64`.
  static Int sum_of(List terms);

  /// A new row-major tensor of +0.0.
  Tensor allocate(List dims);
  /// The storage of `t` from its offset on, as a row-major tensor of shape `dims`.
  static Tensor as_dense(Tensor t, List dims);
  /// Where each cell is in the storage, in row-major order.
  static Ints offsets(const Tensor& t);
  /// A place in the storage. One outside it aborts, as a stray pointer might crash.
  static F32& cell(const Tensor& t, Int place);
  /// Refuses the request unless `holds`.
  static void require(bool holds);
  static Int rank(const Tensor& t) { return std::ssize(t.dims); }
};

}  // namespace tensorlaws::detail::mutants
