#pragma once

#include "runner/cases/kernel_draw.hpp"
#include "runner/support/json.hpp"

namespace tensorlaws::detail {

Json twist_to_json(const Twist& twist);
Json kernel_to_json(const KernelDraw& draw);

/// These throw `BadValue`.
Twist to_twist(const Json& json);
KernelDraw to_kernel_draw(const Json& json);

}  // namespace tensorlaws::detail
