#pragma once

#include <string>
#include <vector>

#include <tensorlaws/core/f32.hpp>
#include <tensorlaws/core/limits.hpp>

namespace tensorlaws::bench {

/// What a workload does, and what its `arguments` are.
enum class Operation {
  permute,    ///< The axes.
  slice,      ///< Axis, start, stop and a positive step.
  flip,       ///< The axis.
  broadcast,  ///< The result's dims, of the same rank.
  assign,     ///< As for `slice`, which here is the part that is written.
};

/// One operation on a dense tensor of `dims`, from one buffer into another.
struct Workload {
  std::string group;
  Operation operation;
  Ints dims;
  Ints arguments;
};

/// Cell c of a copy lies at `offset + c . strides`.
struct Layout {
  Int offset = 0;
  Ints strides;
};

struct StridedCopy {
  Ints dims;
  Layout in;
  Layout out;
};

/// The twelve `headline` permutes, 20 `random` ones, and the `other` operations.
std::vector<Workload> all_workloads();

std::string name_of(const Workload& workload);
StridedCopy as_strided_copy(const Workload& workload);
Int cell_count(const Ints& dims);

/// What the oracle leaves in an output of `blank` cells, when input cell i has the bits i.
std::vector<F32> expected_output(const Workload& workload, F32 blank);

}  // namespace tensorlaws::bench
