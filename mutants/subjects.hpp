#pragma once

#include <memory>
#include <string_view>

#include <tensorlaws/core/subject.hpp>

#include "mutants/fault.hpp"
#include "runner/cases/case_file.hpp"

namespace tensorlaws::detail::mutants {

/// The library with that fault planted, with two for "FIRST+SECOND", or with none for "healthy".
/// "FIRST/SECOND" shows the second alone, where the first does not show. Null for an unknown name.
std::shared_ptr<Subject> subject_named(std::string_view name);

Case witness_of(const Fault& fault);

}  // namespace tensorlaws::detail::mutants
