#pragma once

#include <cstddef>
#include <functional>

#include "generators/shrink/program_edit.hpp"

namespace tensorlaws::detail {

/// Calls `use(make)` for each request like that of `line`, the `k`th, with one argument plainer.
/// `make()` gives the request, at the cost of a copy of its lists.
void for_each_plainer_request(const ProgramEdit::Line& line, std::size_t k,
                              const std::function<void(const std::function<Op()>&)>& use);

}  // namespace tensorlaws::detail
