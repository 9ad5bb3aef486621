#include <algorithm>
#include <cstddef>

#include <tensorlaws/impl/copy.hpp>

namespace tensorlaws::impl {

void strided_copy(const F32* in, std::span<const std::int64_t> in_strides, F32* out,
                  std::span<const std::int64_t> out_strides, std::span<const std::int64_t> dims) {
  if (std::ranges::find(dims, 0) != dims.end()) return;
  if (dims.empty()) {
    *out = *in;
    return;
  }
  for (std::int64_t i = 0; i < dims[0]; ++i) {
    strided_copy(in + i * in_strides[0], in_strides.subspan(1), out + i * out_strides[0],
                 out_strides.subspan(1), dims.subspan(1));
  }
}

}  // namespace tensorlaws::impl
