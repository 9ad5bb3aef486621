#pragma once

#include <optional>
#include <span>
#include <vector>

#include <tensorlaws/core/dtype.hpp>
#include <tensorlaws/core/f32.hpp>

namespace tensorlaws::detail {

/// The element of `dtype` that `cell` stands for. It is of the same sort: a small whole number, a
/// NaN, a subnormal and so on. Case files depend on the exact bits, so this never changes.
Bits element_for(Dtype dtype, F32 cell);

/// Programs and the reference hold `F32` cells, whatever the element type. This turns them into
/// elements, at the edge where they meet a subject, a file or a report.
class Encoding {
 public:
  Encoding() = default;
  explicit Encoding(Dtype dtype, std::vector<Bits> listed = {})
      : dtype_(dtype), listed_(std::move(listed)) {}

  Dtype dtype() const { return dtype_; }
  const std::vector<Bits>& listed() const { return listed_; }

  Bits element(F32 cell) const;
  Elements elements(std::span<const F32> cells) const;

  /// A cell that stands for exactly `element`, as a file may list any. Such cells are the even
  /// subnormals, which no pattern gives. There is none once `most_listed` have been taken.
  std::optional<F32> list(Bits element);

  static constexpr std::size_t most_listed = (1 << 23) - 2;

 private:
  Dtype dtype_ = Dtype::f32;
  std::vector<Bits> listed_;
};

}  // namespace tensorlaws::detail
