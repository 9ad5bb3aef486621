#pragma once

#include <cstdint>
#include <optional>

#include <tensorlaws/reference/tensor.hpp>

// The functions in which the spec states its records ReshapeOutput and ReshapeWrite.
namespace tensorlaws::reference {

/// The spec's `Core.Dynamic` is a tensor packed with its shape, which a `Tensor` already is.
const Ints& dynamic_dimensions(const Tensor& t);
std::optional<F32> dynamic_observe(const Tensor& t, std::uint32_t index);

/// Writes `value` at flat `index` of `created`, reshapes to `dims`, and reads flat `other`.
/// A refused write is ignored. Any other refusal gives nothing, as does a tensor whose shape is
/// not `input`.
std::optional<F32> reshape_written(const Ints& input, std::uint32_t index, F32 value,
                                   const Ints& dims, std::uint32_t other,
                                   const Result<Tensor>& created);

}  // namespace tensorlaws::reference
