cmake_minimum_required(VERSION 3.25)
project(adapter_example CXX)

find_package(tensorlaws REQUIRED COMPONENTS gtest)
find_package(GTest REQUIRED)

add_executable(adapter_test adapter_test.cpp)
target_link_libraries(adapter_test PRIVATE tensorlaws::gtest GTest::gtest_main)

enable_testing()
include(GoogleTest)
gtest_discover_tests(adapter_test)
