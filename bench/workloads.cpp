#include "workloads.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <numeric>
#include <random>
#include <utility>

#include <tensorlaws/reference.hpp>

namespace tensorlaws::bench {
namespace {

/// Rank 2 to 6 and 2^14 to 2^22 cells. The standard fixes the engine's bits but not its
/// distributions, so none is used and every platform draws the same shapes.
Workload random_permute(std::mt19937_64& random) {
  const auto below = [&](Int bound) { return static_cast<Int>(random() >> 1) % bound; };
  const Int rank = 2 + below(5);
  for (;;) {
    Ints dims(rank), axes(rank);
    for (Int k = 0; k < rank; ++k) {
      const Int scale = Int{2} << below(22 / rank + 2);
      dims[k] = scale + below(scale);
      axes[k] = k;
      std::swap(axes[k], axes[below(k + 1)]);
    }
    const Int cells = cell_count(dims);
    if (cells >= 1 << 14 && cells <= 1 << 22 && !std::ranges::is_sorted(axes)) {
      return {"random", Operation::permute, dims, axes};
    }
  }
}

Layout dense(const Ints& dims) {
  Ints strides(dims.size());
  std::exclusive_scan(dims.rbegin(), dims.rend(), strides.rbegin(), Int{1}, std::multiplies());
  return {0, strides};
}

std::string to_text(const Ints& list) {
  std::string text;
  for (const Int item : list) text += (text.empty() ? "" : ",") + std::to_string(item);
  return text;
}

}  // namespace

std::vector<Workload> all_workloads() {
  using enum Operation;
  std::vector<Workload> all{
      {"headline", permute, {1024, 1024}, {1, 0}},
      {"headline", permute, {1000, 1000}, {1, 0}},
      {"headline", permute, {127, 509}, {1, 0}},
      {"headline", permute, {4096, 4096}, {1, 0}},
      {"headline", permute, {8, 64, 64, 32}, {0, 3, 1, 2}},
      {"headline", permute, {8, 32, 64, 64}, {0, 2, 3, 1}},
      {"headline", permute, {4, 224, 224, 3}, {0, 3, 1, 2}},
      {"headline", permute, {4, 3, 224, 224}, {0, 2, 3, 1}},
      {"headline", permute, {4, 256, 16, 64}, {0, 2, 1, 3}},
      {"headline", permute, {4, 256, 16, 64}, {0, 2, 3, 1}},
      {"headline", permute, {32, 32, 32, 32}, {3, 2, 1, 0}},
      {"headline", permute, {1, 64, 2, 2, 64, 64}, {0, 1, 4, 2, 5, 3}},
  };
  std::mt19937_64 random(1);
  for (int n = 0; n < 20; ++n) all.push_back(random_permute(random));
  all.insert(all.end(), {
                            {"other", slice, {16, 256, 256}, {2, 16, 240, 1}},
                            {"other", slice, {16, 256, 256}, {2, 0, 256, 2}},
                            {"other", slice, {512, 512, 4}, {2, 0, 3, 1}},
                            {"other", flip, {16, 256, 256}, {1}},
                            {"other", flip, {16, 256, 256}, {2}},
                            {"other", flip, {512, 512, 3}, {2}},
                            {"other", broadcast, {16, 1, 256}, {16, 256, 256}},
                            {"other", broadcast, {16, 256, 1}, {16, 256, 256}},
                            {"other", broadcast, {512, 512, 1}, {512, 512, 3}},
                            {"other", assign, {16, 256, 256}, {2, 16, 240, 1}},
                            {"other", assign, {16, 256, 256}, {2, 0, 256, 2}},
                        });
  return all;
}

std::string name_of(const Workload& workload) {
  constexpr std::array verbs{"permute", "slice", "flip", "broadcast", "assign"};
  return to_text(workload.dims) + " " + verbs[static_cast<std::size_t>(workload.operation)] + " " +
         to_text(workload.arguments);
}

Int cell_count(const Ints& dims) {
  return std::reduce(dims.begin(), dims.end(), Int{1}, std::multiplies());
}

StridedCopy as_strided_copy(const Workload& workload) {
  const Ints& arguments = workload.arguments;
  const Layout whole = dense(workload.dims);
  Ints dims = workload.dims;
  Layout view = whole;
  switch (workload.operation) {
    case Operation::permute:
      for (std::size_t k = 0; k < dims.size(); ++k) {
        dims[k] = workload.dims[arguments[k]];
        view.strides[k] = whole.strides[arguments[k]];
      }
      break;
    case Operation::slice:
    case Operation::assign: {
      const Int axis = arguments[0], start = arguments[1], stop = arguments[2], step = arguments[3];
      dims[axis] = (stop - start + step - 1) / step;
      view.offset = start * whole.strides[axis];
      view.strides[axis] *= step;
      break;
    }
    case Operation::flip:
      view.offset = (dims[arguments[0]] - 1) * whole.strides[arguments[0]];
      view.strides[arguments[0]] *= -1;
      break;
    case Operation::broadcast:
      for (std::size_t k = 0; k < dims.size(); ++k) {
        if (dims[k] == 1) view.strides[k] = 0;
      }
      dims = arguments;
      break;
  }
  if (workload.operation == Operation::assign) return {dims, dense(dims), view};
  return {dims, view, dense(dims)};
}

std::vector<F32> expected_output(const Workload& workload, F32 blank) {
  const Ints& arguments = workload.arguments;
  const reference::Tensor whole = reference::numbered(workload.dims, wide_limits).value();
  const auto sliced = [&] {
    return reference::slice(whole, arguments[0], arguments[1], arguments[2], arguments[3]).value();
  };
  switch (workload.operation) {
    case Operation::permute:
      return reference::permute(whole, arguments).value().cells;
    case Operation::slice:
      return sliced().cells;
    case Operation::flip:
      return reference::flip(whole, arguments[0]).value().cells;
    case Operation::broadcast:
      return reference::broadcast_to(whole, arguments).value().cells;
    case Operation::assign:
      break;
  }
  // Each cell of the slice names the place that an assignment writes.
  const reference::Tensor places = sliced();
  std::vector<F32> cells(whole.cells.size(), blank);
  std::uint32_t source = 0;
  for (const F32 place : places.cells) cells[place.bits()] = F32::from_bits(source++);
  return cells;
}

}  // namespace tensorlaws::bench
