#pragma once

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
};

std::vector<Move> all_moves();

}  // namespace tensorlaws::bench
