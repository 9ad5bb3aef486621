#pragma once

#include <memory>
#include <vector>

#include <tensorlaws/adapter/kernel.hpp>
#include <tensorlaws/core/subject.hpp>

namespace tensorlaws::detail {

/// A view of `F32` cells that is not empty.
struct Strided {
  std::shared_ptr<std::vector<F32>> storage;
  Int offset = 0;
  Ints dims;
  Ints strides;
};

/// What a new output holds until the kernel writes to it.
inline constexpr F32 unwritten = F32::from_bits(0x7fdeadad);

/// Where each cell lies from the first, in row-major order.
Ints offsets_of(const Strided& t);

/// Has `kernel` move the cells of `in` to `out`, as elements of its own type in guarded buffers.
///
/// An element too narrow for a cell carries a part of it in each of several calls, so every cell
/// stays distinct. The whole is repeated at several placements in memory. Throws `Misbehaved` if
/// the kernel touches anything else, or if the placement changes its result. A kernel that gives
/// the `expected` cells runs once more, on the hard values of its own type.
void call_kernel(const Kernel& kernel, const Strided& in, Strided& out,
                 const std::vector<F32>& expected, Progress& progress);

}  // namespace tensorlaws::detail
