cmake_minimum_required(VERSION 3.25)
project(tensorlaws VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Property-based laws and a reference oracle for tensor layout operations")

option(TENSORLAWS_INSTALL "Make install rules" ${PROJECT_IS_TOP_LEVEL})
option(TENSORLAWS_WERROR "Treat warnings in our own code as errors" OFF)
option(TENSORLAWS_REQUIRE_ALL "Fail, rather than leave out a part whose dependency is missing" OFF)
option(TENSORLAWS_BUILD_BENCHMARKS "Build the benchmarks" OFF)
option(TENSORLAWS_BUILD_FUZZER "Build the libFuzzer target (clang only)" OFF)

# A parent project keeps its own build type, and gets none of our tests.
set(tensorlaws_testing OFF)
if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "The build type" FORCE)
  endif()
  option(BUILD_TESTING "Build the tests" ON)
  set(tensorlaws_testing ${BUILD_TESTING})
  enable_testing()
endif()

include(cmake/Dependencies.cmake)
include(cmake/Targets.cmake)

add_subdirectory(core)
add_subdirectory(reference)
if(tensorlaws_has_impl)
  add_subdirectory(impl)
endif()
if(TENSORLAWS_BUILD_BENCHMARKS)
  add_subdirectory(bench)
endif()
