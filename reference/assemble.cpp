#include "assemble.hpp"

#include "positions.hpp"

namespace tensorlaws::reference {
namespace {

std::size_t place_of(const Tensor& t, const Ints& at) { return std::size_t(offset(t.dims, at)); }

}  // namespace

Result<Tensor> relabelled(const Tensor& t, const Result<Ints>& dims) {
  if (!dims) return refuse(dims.error());
  return Tensor{*dims, t.cells, t.padding, t.limits};
}

Result<Tensor> mapped(const Tensor& t, const Result<maps::Map>& map) {
  if (!map) return refuse(map.error());
  Tensor result{map->dims, {}, 0.f, t.limits};
  for_each_coordinate(result.dims, [&](const Ints& at) {
    result.cells.push_back(t.cells.at(place_of(t, map->source(at))));
  });
  return result;
}

Result<Tensor> mixed(std::span<const Tensor* const> inputs, const Result<maps::Mix>& mix,
                     F32 constant) {
  if (!mix) return refuse(mix.error());
  Tensor result{mix->dims, {}, 0.f, inputs.front()->limits};
  for_each_coordinate(result.dims, [&](const Ints& at) {
    const auto cell = mix->source(at);
    result.cells.push_back(
        cell ? inputs[cell->input]->cells.at(place_of(*inputs[cell->input], cell->at)) : constant);
  });
  return result;
}

Result<Tensor> placed(const Tensor& t, const Result<maps::Map>& map, const Tensor& source) {
  if (!map) return refuse(map.error());
  Tensor result{t.dims, t.cells, 0.f, t.limits};
  const maps::Map spread = maps::broadcast_to(source.dims, map->dims).value();
  for_each_coordinate(map->dims, [&](const Ints& at) {
    result.cells.at(place_of(t, map->source(at))) =
        source.cells.at(place_of(source, spread.source(at)));
  });
  return result;
}

std::vector<Ints> shapes_of(std::span<const Tensor* const> tensors) {
  std::vector<Ints> shapes;
  for (const Tensor* t : tensors) shapes.push_back(t->dims);
  return shapes;
}

}  // namespace tensorlaws::reference
