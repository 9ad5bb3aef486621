#include <tensorlaws/reference/moves.hpp>

#include <array>

#include "assemble.hpp"

namespace tensorlaws::reference {
namespace {

Result<Tensor> joined(const std::vector<Tensor>& tensors, Int axis, auto join) {
  if (tensors.empty()) return refuse(Error::shape_mismatch);
  std::vector<const Tensor*> inputs;
  inputs.reserve(tensors.size());
  for (const Tensor& t : tensors) inputs.push_back(&t);
  return mixed(inputs, join(shapes_of(inputs), axis, tensors.front().limits));
}

}  // namespace

Result<Tensor> index_select(const Tensor& t, Int axis, const Ints& indices) {
  return mapped(t, maps::index_select(t.dims, axis, indices, t.limits));
}

Result<Tensor> gather(const Tensor& t, Int axis, const Ints& dims, const Ints& indices) {
  return mapped(t, maps::gather(t.dims, axis, dims, indices, t.limits));
}

Result<Tensor> scatter(const Tensor& t, Int axis, const Ints& indices, const Tensor& source) {
  return placed(t, maps::scatter(t.dims, axis, indices, source.dims), source);
}

Result<Tensor> subscript(const Tensor& t, const Subscript& items) {
  return mapped(t, maps::subscript(t.dims, items, t.limits));
}

Result<Tensor> replace(const Tensor& t, const Subscript& items, const Tensor& source) {
  return placed(t, maps::replace(t.dims, items, source.dims, t.limits), source);
}

Result<Tensor> pick(const Tensor& t, const PickItems& items) {
  return mapped(t, maps::pick(t.dims, items, t.limits));
}

Result<Tensor> put(const Tensor& t, const PickItems& items, const Tensor& source) {
  return put_copy(t, items, source).and_then([&](const Tensor& changed) {
    return assign(t, changed);
  });
}

Result<Tensor> put_copy(const Tensor& t, const PickItems& items, const Tensor& source) {
  return placed(t, maps::put(t.dims, items, source.dims, t.limits), source);
}

Result<std::vector<Tensor>> split(const Tensor& t, Int axis, const Ints& sizes) {
  const auto ways = maps::split(t.dims, axis, sizes, t.limits);
  if (!ways) return refuse(ways.error());
  std::vector<Tensor> pieces;
  for (const maps::Map& map : *ways) pieces.push_back(mapped(t, map).value());
  return pieces;
}

Result<Tensor> concat(const std::vector<Tensor>& tensors, Int axis) {
  return joined(tensors, axis, maps::concat);
}

Result<Tensor> stack(const std::vector<Tensor>& tensors, Int axis) {
  return joined(tensors, axis, maps::stack);
}

Result<Tensor> pad(const Tensor& t, const Ints& before, const Ints& after, PadMode mode,
                   F32 value) {
  return mixed(std::array{&t}, maps::pad(t.dims, before, after, mode, t.limits), value);
}

Result<Tensor> tile(const Tensor& t, const Ints& counts) {
  return mapped(t, maps::tile(t.dims, counts, t.limits));
}

Result<Tensor> repeat(const Tensor& t, Int axis, const Ints& counts) {
  return mapped(t, maps::repeat(t.dims, axis, counts, t.limits));
}

Result<Tensor> roll(const Tensor& t, Int axis, Int shift) {
  return mapped(t, maps::roll(t.dims, axis, shift));
}

Result<Tensor> where(const Tensor& t, const Mask& mask, const Tensor& other) {
  return mixed(std::array{&t, &other}, maps::where(t.dims, mask, other.dims));
}

Result<Tensor> triangle(const Tensor& t, bool upper, Int diagonal) {
  return mixed(std::array{&t}, maps::triangle(t.dims, upper, diagonal));
}

Tensor exchange(const Tensor& t) { return pointwise(t); }

Tensor pointwise(const Tensor& t) { return {t.dims, t.cells, 0.f, t.limits}; }

}  // namespace tensorlaws::reference
