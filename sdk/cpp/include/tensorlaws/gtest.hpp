#pragma once

// The laws, the kernel checks and the matchers, for GoogleTest.

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include <tensorlaws/gtest/kernels.hpp>
#include <tensorlaws/gtest/matchers.hpp>
#include <tensorlaws/gtest/suite.hpp>
