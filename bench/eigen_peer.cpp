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

/// One expression for all the inputs, since Eigen joins two at a time.
template <int rank>
void join(const Ints& dims, Int axis, std::size_t inputs, const float* in, float* out) {
  const auto input = [&](Int k) {
    return Input<rank>(in + k * cell_count(dims), indices<rank>(dims));
  };
  const Input<rank> a = input(0), b = input(1), c = input(2), d = input(3);
  Indices<rank> joined = indices<rank>(dims);
  joined[axis] *= static_cast<Int>(inputs);
  Output<rank> output(out, joined);
  if (inputs == 2) output = a.concatenate(b, axis);
  if (inputs == 3) output = a.concatenate(b, axis).concatenate(c, axis);
  if (inputs == 4) output = a.concatenate(b, axis).concatenate(c.concatenate(d, axis), axis);
}

/// The tensor module has no triangle, but a matrix has.
void lower_triangles(const Ints& dims, const float* in, float* out) {
  using Matrix = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
  const Int rows = dims.end()[-2], columns = dims.back();
  for (Int first = 0; first < cell_count(dims); first += rows * columns) {
    Eigen::Map<Matrix>(out + first, rows, columns) =
        Eigen::Map<const Matrix>(in + first, rows, columns).triangularView<Eigen::Lower>();
  }
}

template <int rank>
bool move_of_rank(const Move& move, const float* in, float* out) {
  namespace op = detail::op;
  const Input<rank> input(in, indices<rank>(move.dims));
  Indices<rank> dims = input.dimensions();
  if (const auto* concat = std::get_if<op::Concat>(&move.op)) {
    join<rank>(move.dims, concat->axis, move.inputs, in, out);
  } else if (const auto* pad = std::get_if<op::Pad>(&move.op);
             pad && pad->mode == PadMode::constant) {
    Eigen::array<std::pair<Eigen::Index, Eigen::Index>, rank> widths;
    for (int k = 0; k < rank; ++k) {
      widths[k] = {pad->before[k], pad->after[k]};
      dims[k] += pad->before[k] + pad->after[k];
    }
    Output<rank>(out, dims) = input.pad(widths, pad->value.value());
  } else if (const auto* tile = std::get_if<op::Tile>(&move.op)) {
    for (int k = 0; k < rank; ++k) dims[k] *= tile->counts[k];
    Output<rank>(out, dims) = input.broadcast(indices<rank>(tile->counts));
  } else if (const auto* where = std::get_if<op::Where>(&move.op)) {
    const Eigen::TensorMap<const Eigen::Tensor<bool, rank, Eigen::RowMajor>> mask(
        reinterpret_cast<const bool*>(where->mask.data()), dims);
    Output<rank>(out, dims) = mask.select(input, Input<rank>(in + input.size(), dims));
  } else if (std::holds_alternative<op::Triangle>(move.op)) {
    lower_triangles(move.dims, in, out);
  } else {
    return false;
  }
  return true;
}

}  // namespace

bool eigen_move(const Move& move, const F32* in, F32* out) {
  constexpr std::array by_rank{move_of_rank<2>, move_of_rank<3>, move_of_rank<4>};
  const auto* from = reinterpret_cast<const float*>(in);
  auto* to = reinterpret_cast<float*>(out);
  const auto* stack = std::get_if<detail::op::Stack>(&move.op);
  if (!stack) return by_rank.at(move.dims.size() - 2)(move, from, to);
  Move concat{{}, detail::op::Concat{{}, stack->axis}, move.dims, move.inputs};
  concat.dims.insert(concat.dims.begin() + stack->axis, 1);
  return eigen_move(concat, in, out);
}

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
