#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include <tensorlaws/core/f32.hpp>
#include <tensorlaws/core/limits.hpp>

namespace tensorlaws::detail::mutants {

using List = std::span<const Int>;
using Bound = std::optional<Int>;

struct Tensor {
  std::shared_ptr<std::vector<F32>> storage;
  Int offset = 0;
  Ints dims = {};
  Ints strides = {};
  F32 padding = {};
};

/// A correct strided library in the usual style, as an adapter that declares no profile. A planted
/// fault overrides a function or two. Everything but `clone` gives a view, except the reshape of a
/// tensor that is not contiguous. A refusal is an exception.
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
