#pragma once

// The fast twin of the oracle: U32 extents, strided views and one vectorised copy.

#include <tensorlaws/impl/copy.hpp>
#include <tensorlaws/impl/moves.hpp>
#include <tensorlaws/impl/shape.hpp>
#include <tensorlaws/impl/tensor.hpp>
#include <tensorlaws/impl/view.hpp>
