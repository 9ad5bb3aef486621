#include <tensorlaws/reference/layout.hpp>

#include <tensorlaws/reference/maps.hpp>

#include "assemble.hpp"

namespace tensorlaws::reference {

Tensor clone(const Tensor& t) { return t; }

Result<Tensor> reshape(const Tensor& t, const Ints& dims) {
  return relabelled(t, maps::reshape(t.dims, dims, t.limits));
}

Result<Tensor> squeeze(const Tensor& t, Int axis) {
  return relabelled(t, maps::squeeze(t.dims, axis));
}

Result<Tensor> unsqueeze(const Tensor& t, Int axis) {
  return relabelled(t, maps::unsqueeze(t.dims, axis, t.limits));
}

Result<Tensor> permute(const Tensor& t, const Ints& axes) {
  return mapped(t, maps::permute(t.dims, axes));
}

Result<Tensor> transpose(const Tensor& t, Int a, Int b) {
  return mapped(t, maps::transpose(t.dims, a, b));
}

Result<Tensor> broadcast_to(const Tensor& t, const Ints& dims) {
  return mapped(t, maps::broadcast_to(t.dims, dims, t.limits));
}

Result<Tensor> slice(const Tensor& t, Int axis, std::optional<Int> start, std::optional<Int> stop,
                     Int step) {
  return mapped(t, maps::slice(t.dims, axis, start, stop, step));
}

Result<Tensor> narrow(const Tensor& t, Int axis, Int start, Int length) {
  return mapped(t, maps::narrow(t.dims, axis, start, length, t.limits));
}

Result<Tensor> select(const Tensor& t, Int axis, Int index) {
  return mapped(t, maps::select(t.dims, axis, index));
}

Result<Tensor> flip(const Tensor& t, Int axis) { return mapped(t, maps::flip(t.dims, axis)); }

}  // namespace tensorlaws::reference
