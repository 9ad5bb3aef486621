#include <tensorlaws/reference/layout.hpp>

#include <tensorlaws/reference/maps.hpp>

#include "positions.hpp"

namespace tensorlaws::reference {
namespace {

/// Moves `at` to the next coordinate in row-major order, and says whether there was one.
bool advance(Ints& at, const Ints& dims) {
  for (std::size_t k = dims.size(); k-- > 0;) {
    if (++at[k] < dims[k]) return true;
    at[k] = 0;
  }
  return false;
}

/// The tensor whose every cell is the one of `t` that `map` names. Its padding is +0.0.
Result<Tensor> gather(const Tensor& t, const Result<maps::Map>& map) {
  if (!map) return refuse(map.error());
  Tensor result{map->dims, {}, 0.f, t.limits};
  if (logical_numel(result.dims) == 0) return result;
  Ints at(result.dims.size(), 0);
  do {
    result.cells.push_back(t.cells.at(std::size_t(offset(t.dims, map->source(at)))));
  } while (advance(at, result.dims));
  return result;
}

/// The cells and the padding of `t`, under another shape.
Result<Tensor> relabel(const Tensor& t, const Result<Ints>& dims) {
  if (!dims) return refuse(dims.error());
  return Tensor{*dims, t.cells, t.padding, t.limits};
}

}  // namespace

Tensor clone(const Tensor& t) { return t; }

Result<Tensor> reshape(const Tensor& t, const Ints& dims) {
  return relabel(t, maps::reshape(t.dims, dims, t.limits));
}

Result<Tensor> squeeze(const Tensor& t, Int axis) {
  return relabel(t, maps::squeeze(t.dims, axis));
}

Result<Tensor> unsqueeze(const Tensor& t, Int axis) {
  return relabel(t, maps::unsqueeze(t.dims, axis, t.limits));
}

Result<Tensor> permute(const Tensor& t, const Ints& axes) {
  return gather(t, maps::permute(t.dims, axes));
}

Result<Tensor> transpose(const Tensor& t, Int a, Int b) {
  return gather(t, maps::transpose(t.dims, a, b));
}

Result<Tensor> broadcast_to(const Tensor& t, const Ints& dims) {
  return gather(t, maps::broadcast_to(t.dims, dims, t.limits));
}

Result<Tensor> slice(const Tensor& t, Int axis, std::optional<Int> start, std::optional<Int> stop,
                     Int step) {
  return gather(t, maps::slice(t.dims, axis, start, stop, step));
}

Result<Tensor> narrow(const Tensor& t, Int axis, Int start, Int length) {
  return gather(t, maps::narrow(t.dims, axis, start, length, t.limits));
}

Result<Tensor> select(const Tensor& t, Int axis, Int index) {
  return gather(t, maps::select(t.dims, axis, index));
}

Result<Tensor> flip(const Tensor& t, Int axis) { return gather(t, maps::flip(t.dims, axis)); }

}  // namespace tensorlaws::reference
