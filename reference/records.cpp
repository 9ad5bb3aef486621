#include <tensorlaws/reference/records.hpp>

#include <tensorlaws/reference/layout.hpp>

namespace tensorlaws::reference {

const Ints& dynamic_dimensions(const Tensor& t) { return t.dims; }

std::optional<F32> dynamic_observe(const Tensor& t, std::uint32_t index) {
  return observe(t, index);
}

std::optional<F32> reshape_written(const Ints& input, std::uint32_t index, F32 value,
                                   const Ints& dims, std::uint32_t other,
                                   const Result<Tensor>& created) {
  if (!created || created->dims != input) return std::nullopt;
  const Tensor written = write_flat(*created, index, value).value_or(*created);
  const auto output = reshape(written, dims);
  if (!output) return std::nullopt;
  return checked_observe(*output, other);
}

}  // namespace tensorlaws::reference
