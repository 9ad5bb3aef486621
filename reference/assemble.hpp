#pragma once

#include <span>

#include <tensorlaws/reference/maps.hpp>
#include <tensorlaws/reference/tensor.hpp>

// From a map to a tensor. Each passes a refusal on. One that moves cells gives a padding of +0.0.
namespace tensorlaws::reference {

/// The cells and the padding of `t`, under another shape.
Result<Tensor> relabelled(const Tensor& t, const Result<Ints>& dims);

/// Every cell is the one of `t` that `map` names.
Result<Tensor> mapped(const Tensor& t, const Result<maps::Map>& map);

/// Every cell is the one of `inputs` that `mix` names, or else `constant`.
Result<Tensor> mixed(std::span<const Tensor* const> inputs, const Result<maps::Mix>& mix,
                     F32 constant = {});

/// `t`, with each cell of `source` put where `map` says. The source is broadcast to fill the map.
Result<Tensor> placed(const Tensor& t, const Result<maps::Map>& map, const Tensor& source);

std::vector<Ints> shapes_of(std::span<const Tensor* const> tensors);

}  // namespace tensorlaws::reference
