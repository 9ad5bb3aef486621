#pragma once

#include "runner/model/forecaster.hpp"

namespace tensorlaws::detail {

/// The huge `trial`, with the `samples` that each of its looks reads. They depend on its steps
/// alone, so a replay reads the same.
Trial with_samples(Trial trial, const Aliasing& aliasing);

}  // namespace tensorlaws::detail
