#include "eigen_peer.hpp"

#include <algorithm>
#include <array>
#include <unsupported/Eigen/CXX11/Tensor>

namespace tensorlaws::bench {
namespace {

template <int rank>
using Indices = Eigen::DSizes<Eigen::Index, rank>;
template <int rank>
using Input = Eigen::TensorMap<const Eigen::Tensor<float, rank, Eigen::RowMajor>>;
template <int rank>
using Output = Eigen::TensorMap<Eigen::Tensor<float, rank, Eigen::RowMajor>>;

template <int rank>
Indices<rank> indices(const Ints& list) {
  Indices<rank> result;
  std::ranges::copy(list, result.begin());
  return result;
}

template <int rank>
void permute(const Workload& workload, const float* in, float* out) {
  const Input<rank> input(in, indices<rank>(workload.dims));
  const Indices<rank> axes = indices<rank>(workload.arguments);
  Indices<rank> dims;
  for (int k = 0; k < rank; ++k) dims[k] = input.dimension(axes[k]);
  Output<rank>(out, dims) = input.shuffle(axes);
}

/// Eigen's `slice` copies whole runs and its `stridedSlice` does not, so a step of 1 gets the
/// first.
void slice_or_assign(const Workload& workload, const float* in, float* out) {
  const Ints& arguments = workload.arguments;
  const Int axis = arguments[0], step = arguments[3];
  const Indices<3> whole = indices<3>(workload.dims);
  Indices<3> starts(0, 0, 0), stops = whole, steps(1, 1, 1), part = whole;
  starts[axis] = arguments[1];
  stops[axis] = arguments[2];
  steps[axis] = step;
  part[axis] = (stops[axis] - starts[axis] + step - 1) / step;
  if (workload.operation == Operation::slice && step == 1) {
    Output<3>(out, part) = Input<3>(in, whole).slice(starts, part);
  } else if (workload.operation == Operation::slice) {
    Output<3>(out, part) = Input<3>(in, whole).stridedSlice(starts, stops, steps);
  } else if (step == 1) {
    Output<3>(out, whole).slice(starts, part) = Input<3>(in, part);
  } else {
    Output<3>(out, whole).stridedSlice(starts, stops, steps) = Input<3>(in, part);
  }
}

void flip(const Workload& workload, const float* in, float* out) {
  const Indices<3> dims = indices<3>(workload.dims);
  Eigen::array<bool, 3> reversed{};
  reversed[workload.arguments[0]] = true;
  Output<3>(out, dims) = Input<3>(in, dims).reverse(reversed);
}

void broadcast(const Workload& workload, const float* in, float* out) {
  const Indices<3> from = indices<3>(workload.dims), to = indices<3>(workload.arguments);
  const Indices<3> times(to[0] / from[0], to[1] / from[1], to[2] / from[2]);
  Output<3>(out, to) = Input<3>(in, from).broadcast(times);
}

}  // namespace

void eigen_copy(const Workload& workload, const F32* in, F32* out) {
  constexpr std::array permutes{permute<2>, permute<3>, permute<4>, permute<5>, permute<6>};
  const auto* from = reinterpret_cast<const float*>(in);
  auto* to = reinterpret_cast<float*>(out);
  switch (workload.operation) {
    case Operation::permute:
      return permutes.at(workload.dims.size() - 2)(workload, from, to);
    case Operation::slice:
    case Operation::assign:
      return slice_or_assign(workload, from, to);
    case Operation::flip:
      return flip(workload, from, to);
    case Operation::broadcast:
      return broadcast(workload, from, to);
  }
}

std::string eigen_version() {
  return std::to_string(EIGEN_WORLD_VERSION) + "." + std::to_string(EIGEN_MAJOR_VERSION) + "." +
         std::to_string(EIGEN_MINOR_VERSION);
}

}  // namespace tensorlaws::bench
