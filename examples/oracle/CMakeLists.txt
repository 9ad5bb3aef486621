cmake_minimum_required(VERSION 3.25)
project(oracle_example CXX)

find_package(tensorlaws REQUIRED COMPONENTS generators)
find_package(GTest REQUIRED)

add_executable(oracle_test oracle_test.cpp)
target_link_libraries(oracle_test PRIVATE tensorlaws::generators GTest::gtest_main)

enable_testing()
include(GoogleTest)
gtest_discover_tests(oracle_test)
