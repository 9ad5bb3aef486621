#pragma once

#include <cstdint>

#include <tensorlaws/core/kernel_terms.hpp>

#include "generators/draw/dice.hpp"

namespace tensorlaws::detail {

/// The extents of one case of a kernel check. They are drawn together, so that any may be the
/// large one, and so that their product stays small.
class KernelSizes {
 public:
  enum class Scale { tiny, small, medium, large, one_long_axis };

  /// Large cases take most of the time, so a `light` mix has fewer.
  enum class Mix { tiny, light, full };

  static Scale some_scale(Dice& dice, Mix mix);

  /// `count` is how many the body is expected to ask for. Each of `cuts` quarters their product.
  KernelSizes(std::uint64_t seed, Scale scale, Int count, Int cuts);

  /// About the most cells that a tensor of such a case should have.
  Int room() const { return room_; }

  /// `least` and `most` are multiples of `unit`.
  Int extent(Int least, Int most, Int unit);
  Int integer(Int low, Int high);
  /// Empty, equal and very unequal members, none much longer than an extent would be.
  Ints lengths(Int count, const LengthOptions& range);
  std::size_t choice(std::size_t count) { return dice_.index(count); }

 private:
  Int next();

  Dice dice_;
  Ints planned_;
  Int room_ = 0;
};

/// `count` positions in `[0, extent)`, spelled as `options` allow. They may run along rows of `row`
/// positions, as the slots of a paged cache do.
Ints kernel_indices(std::uint64_t seed, const Ints& dims, Int extent, Int row,
                    const IndexOptions& options);

}  // namespace tensorlaws::detail
