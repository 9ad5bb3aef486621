// Library: Eigen 5.0.1
// Request: `Tensor<float, 0> b = vector.chip(1, 0)`
// Gives: SIGSEGV
// Right: a scalar
// Kind: crash, edge
// Upstream: none found

// The request meets `chip`'s own assertions, which allow rank 1. `TensorBlockAssignment::Run` reads
// the innermost extent of a result that has no axes. It crashes in both layouts, with or without
// NDEBUG. `a.chip<0>(1)` works. Eigen's own tracker, on GitLab, was not searched.

#include <unsupported/Eigen/CXX11/Tensor>

int main() {
  Eigen::Tensor<float, 1> a(3);
  a.setValues({1, 2, 3});
  Eigen::Tensor<float, 0> b = a.chip(1, 0);
  return b() == 2 ? 0 : 1;
}
