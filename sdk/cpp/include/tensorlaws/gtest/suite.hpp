#pragma once

#include <memory>

#include <gtest/gtest.h>

#include <tensorlaws/adapter/subject.hpp>

/// `TENSORLAWS_SUITE(Name, Adapter);` gives one test for each law, named `Name.family.clause`.
#define TENSORLAWS_SUITE(Name, ...)                                                                \
  [[maybe_unused]] static const bool tensorlaws_suite_##Name =                                     \
      ::tensorlaws::detail::register_suite(#Name, ::tensorlaws::detail::subject_of<__VA_ARGS__>(), \
                                           __FILE__, __LINE__)

namespace tensorlaws::detail {

bool register_suite(const char* name, std::shared_ptr<Subject> subject, const char* file, int line,
                    std::optional<Int> default_cases = {});

}  // namespace tensorlaws::detail
