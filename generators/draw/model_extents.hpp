#pragma once

#include <map>
#include <string_view>

#include "generators/draw/draw.hpp"

namespace tensorlaws::detail {

/// The extents of one case of a model, by the letters that model_extents.cpp lists.
///
/// A model's real tensors are too large to check by the thousand. So some axes keep an extent that
/// real models have, and the others are cut to a few cells. Each pair or triple is real in some
/// case.
class ModelExtents {
 public:
  /// A tensor with the axes in `largest` has no more cells than the case can afford.
  ModelExtents(Draw& draw, std::string_view largest);

  Int operator[](char letter);
  Ints of(std::string_view letters);

 private:
  /// Each letter has dice of its own, so the order in which they are asked for changes nothing.
  std::uint64_t seed_ = 0;
  std::map<char, Int> extents_;
};

}  // namespace tensorlaws::detail
