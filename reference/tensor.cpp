#include <tensorlaws/reference/tensor.hpp>

#include <stdexcept>
#include <utility>

#include "positions.hpp"

namespace tensorlaws::reference {

Result<Tensor> filled(const Ints& dims, F32 fill, const Limits& limits) {
  if (const auto checked = shape(dims, limits); !checked) return refuse(checked.error());
  const Nat count = logical_numel(dims);
  if (count > std::vector<F32>().max_size()) throw std::length_error("filled: too many cells");
  return Tensor{dims, std::vector<F32>(std::size_t(count), fill), fill, limits};
}

Result<Tensor> from_values(const Ints& dims, Cells values, const Limits& limits) {
  if (const auto checked = shape(dims, limits); !checked) return refuse(checked.error());
  if (values.list.size() != logical_numel(dims)) return refuse(Error::value_count_mismatch);
  return Tensor{dims, std::move(values.list), 0.f, limits};
}

Result<Tensor> numbered(const Ints& dims, const Limits& limits) {
  return filled(dims, 0.f, limits).map([](Tensor t) {
    std::uint32_t number = 0;
    for (F32& cell : t.cells) cell = F32::from_bits(number++);
    return t;
  });
}

std::optional<F32> checked_observe(const Tensor& t, std::uint32_t index) {
  if (index >= logical_numel(t.dims)) return std::nullopt;
  return t.cells.at(index);
}

std::optional<F32> observe(const Tensor& t, std::uint32_t index) {
  const Nat count = logical_numel(t.dims);
  if (count == 0) return std::nullopt;
  Nat capacity = 1;
  while (capacity < count) capacity *= 2;
  const Nat stored = index % capacity;
  return stored < count ? t.cells.at(std::size_t(stored)) : t.padding;
}

Result<F32> read(const Tensor& t, const Ints& coordinate) {
  return wrap_coordinate(t.dims, coordinate).and_then([&](const Ints& at) {
    return read_flat(t, Int(offset(t.dims, at)));
  });
}

Result<F32> read_flat(const Tensor& t, Int index) {
  return wrap_flat(t.dims, index).map([&](Int at) { return t.cells.at(std::size_t(at)); });
}

Result<Tensor> write(Tensor t, const Ints& coordinate, F32 value) {
  return wrap_coordinate(t.dims, coordinate).and_then([&](const Ints& at) {
    const auto index = Int(offset(t.dims, at));
    return write_flat(std::move(t), index, value);
  });
}

Result<Tensor> write_flat(Tensor t, Int index, F32 value) {
  return wrap_flat(t.dims, index).map([&](Int at) {
    t.cells.at(std::size_t(at)) = value;
    return std::move(t);
  });
}

Result<Tensor> assign(Tensor target, const Tensor& source) {
  if (target.dims != source.dims) return refuse(Error::shape_mismatch);
  target.cells = source.cells;
  return target;
}

}  // namespace tensorlaws::reference
