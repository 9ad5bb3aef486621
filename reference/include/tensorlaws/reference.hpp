#pragma once

// The oracle: the spec as short, pure functions over unbounded numbers.

#include <tensorlaws/reference/layout.hpp>
#include <tensorlaws/reference/maps.hpp>
#include <tensorlaws/reference/moves.hpp>
#include <tensorlaws/reference/records.hpp>
#include <tensorlaws/reference/shape.hpp>
#include <tensorlaws/reference/tensor.hpp>
