#pragma once

#include <cstdint>

#include <tensorlaws/core/subject.hpp>

namespace tensorlaws::detail {

/// `program` with one thing changed at random, so as to learn what the failure at `step` needs: a
/// shape, an argument, a layout, the values or the setup. It may lie outside the scope.
Program nearby_program(const Program& program, std::size_t step, const Scope& scope,
                       std::uint64_t seed);

/// The steps before `step`, and then a request of any operation on one of its operands.
Program with_another_operation(const Program& program, std::size_t step, const Scope& scope,
                               std::uint64_t seed);

}  // namespace tensorlaws::detail
