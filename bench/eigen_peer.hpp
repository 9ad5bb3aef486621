#pragma once

#include <string>

#include "move_workloads.hpp"
#include "workloads.hpp"

namespace tensorlaws::bench {

/// Does a workload with Eigen's tensor module. A permute has rank 2 to 6, and the rest rank 3.
void eigen_copy(const Workload& workload, const F32* in, F32* out);

/// Does `move` if Eigen has that operation, and says whether it has. The inputs lie one after
/// another from `in`, and have rank 2 to 4.
bool eigen_move(const Move& move, const F32* in, F32* out);

std::string eigen_version();

}  // namespace tensorlaws::bench
