cmake_minimum_required(VERSION 3.25)
project(kernel_example CXX)

find_package(tensorlaws REQUIRED COMPONENTS gtest)
find_package(GTest REQUIRED)

add_executable(kernel_test kernel_test.cpp strided_test.cpp)
target_link_libraries(kernel_test PRIVATE tensorlaws::gtest GTest::gtest_main)

enable_testing()
include(GoogleTest)
gtest_discover_tests(kernel_test)
