tensorlaws_test(sdk_test SOURCES kernels_test.cpp members_test.cpp slice_range_test.cpp types_test.cpp
  LINK tensorlaws::gtest tensorlaws::impl tensorlaws_internals)
tensorlaws_test(false_alarms_test SOURCES false_alarms_test.cpp
  LINK tensorlaws::gtest tensorlaws_mutants PROPERTIES ENVIRONMENT TENSORLAWS_CASES=400)

add_executable(faulty_suite faulty_suite.cpp)
tensorlaws_configure(faulty_suite)
target_link_libraries(faulty_suite PRIVATE tensorlaws::gtest tensorlaws_mutants)
find_package(OpenMP QUIET COMPONENTS CXX)
if(TARGET OpenMP::OpenMP_CXX)
  target_link_libraries(faulty_suite PRIVATE OpenMP::OpenMP_CXX)
endif()
add_executable(faulty_kernels faulty_kernels.cpp released_kernels.cpp)
tensorlaws_configure(faulty_kernels)
target_link_libraries(faulty_kernels PRIVATE tensorlaws::gtest tensorlaws_internals GTest::gtest_main)
tensorlaws_python_test(test_kernels "FAULTY_KERNELS=$<TARGET_FILE:faulty_kernels>")

add_executable(awkward_suite awkward_suite.cpp)
tensorlaws_configure(awkward_suite)
target_link_libraries(awkward_suite PRIVATE tensorlaws::gtest tensorlaws_internals)
target_compile_options(awkward_suite PRIVATE -fsanitize=signed-integer-overflow)
target_link_options(awkward_suite PRIVATE -fsanitize=signed-integer-overflow)
tensorlaws_python_test(test_awkward_suite "AWKWARD_SUITE=$<TARGET_FILE:awkward_suite>")

tensorlaws_python_test(test_suite "FAULTY_SUITE=$<TARGET_FILE:faulty_suite>" "CXX=${CMAKE_CXX_COMPILER}"
  "INCLUDES=$<JOIN:$<TARGET_PROPERTY:tensorlaws_adapter,INCLUDE_DIRECTORIES>,:>")
