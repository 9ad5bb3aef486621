cmake_minimum_required(VERSION 3.25)
project(headers_test CXX)

find_package(tensorlaws 0.1 REQUIRED COMPONENTS reference impl generators gtest tool)
find_package(GTest REQUIRED)

add_executable(headers_test headers_test.cpp)
target_link_libraries(headers_test PRIVATE tensorlaws::reference tensorlaws::impl
                      tensorlaws::generators tensorlaws::gtest GTest::gtest_main)

enable_testing()
add_test(NAME headers_test COMMAND headers_test)
set_tests_properties(headers_test PROPERTIES ENVIRONMENT TENSORLAWS_CASES=50)
add_test(NAME tool COMMAND tensorlaws::tool check --cases 10)
