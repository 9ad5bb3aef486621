cmake_minimum_required(VERSION 3.25)
project(public_api CXX)

find_package(tensorlaws 0.1 REQUIRED COMPONENTS reference impl generators gtest tool)
find_package(GTest REQUIRED)

add_executable(public_api public_api.cpp)
target_link_libraries(public_api PRIVATE tensorlaws::reference tensorlaws::impl
                      tensorlaws::generators tensorlaws::gtest GTest::gtest_main)

enable_testing()
add_test(NAME public_api COMMAND public_api)
set_tests_properties(public_api PROPERTIES ENVIRONMENT TENSORLAWS_CASES=50)
add_test(NAME tool COMMAND tensorlaws::tool check --cases 10)
