#pragma once

#include <optional>
#include <string>
#include <vector>

#include <tensorlaws/core/any_operation.hpp>

namespace tensorlaws::bench {

/// One operation on `inputs` dense tensors of shape `dims`.
struct Move {
  std::string name;
  detail::Op op;
  Ints dims;
  std::size_t inputs = 1;
  /// A `put` has a source of this shape too, and writes to its first input.
  std::optional<Ints> source = {};

  std::vector<Ints> shapes() const {
    std::vector<Ints> all(inputs, dims);
    if (source) all.push_back(*source);
    return all;
  }
};

std::vector<Move> all_moves();

}  // namespace tensorlaws::bench
