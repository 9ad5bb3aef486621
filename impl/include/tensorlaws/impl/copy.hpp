#pragma once

#include <cstdint>
#include <span>

#include <tensorlaws/core/f32.hpp>

namespace tensorlaws::impl {

/// The one copy loop. For every coordinate c of `dims`, `out[c . out_strides]` takes the bits of
/// `in[c . in_strides]`. Strides count cells and may be negative; those of `in` may be 0.
///
/// The three lists have one length, at most 8. No cell of `out` is addressed twice, or is a cell
/// of `in`. Neither pointer needs more than a cell's alignment, and no other cell is touched.
void strided_copy(const F32* in, std::span<const std::int64_t> in_strides, F32* out,
                  std::span<const std::int64_t> out_strides, std::span<const std::int64_t> dims);

}  // namespace tensorlaws::impl
