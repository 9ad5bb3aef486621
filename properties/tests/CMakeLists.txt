set(functions ../functions)
tensorlaws_test(function_laws
  SOURCES ${functions}/exhaustive.cpp ${functions}/main.cpp ${functions}/records.cpp
          ${functions}/shapes.cpp ${functions}/twins.cpp
  LINK tensorlaws::generators tensorlaws::impl tensorlaws::runner tensorlaws_internals
  PROPERTIES LABELS laws)
tensorlaws_test(rapidcheck_laws SOURCES ${functions}/main.cpp ${functions}/programs.cpp
  LINK tensorlaws::laws tensorlaws_impl_subject PROPERTIES LABELS laws)
set(build_dir BUILD_DIR="${PROJECT_BINARY_DIR}")
target_compile_definitions(function_laws PRIVATE ${build_dir} DEFAULT_CASES=2000)
# The laws on tensors also get their full count below, in isolation.
target_compile_definitions(rapidcheck_laws PRIVATE ${build_dir} DEFAULT_CASES=500)

tensorlaws_test(tensor_laws SOURCES subjects_test.cpp
  LINK tensorlaws::gtest tensorlaws_impl_subject hwy::hwy PROPERTIES LABELS laws)
tensorlaws_test(false_alarms_test SOURCES false_alarms_test.cpp
  LINK tensorlaws::gtest tensorlaws_mutants PROPERTIES ENVIRONMENT TENSORLAWS_CASES=400)

foreach(subject reference impl impl-views)
  # The files in types/ have element types that only the reference takes.
  file(GLOB cases CONFIGURE_DEPENDS ../regressions/*.json*)
  if(subject STREQUAL reference)
    list(APPEND cases "${PROJECT_SOURCE_DIR}/properties/regressions/types")
  endif()
  add_test(NAME regressions.${subject} COMMAND tensorlaws_tool replay --subject ${subject} ${cases})
  set_tests_properties(regressions.${subject} PROPERTIES LABELS laws
                       FAIL_REGULAR_EXPRESSION "failed, [1-9][0-9]* skipped")
endforeach()

tensorlaws_test(properties_test
  SOURCES huge_test.cpp kernels_test.cpp laws_test.cpp members_test.cpp operations_test.cpp
          slice_range_test.cpp types_test.cpp
  LINK tensorlaws::gtest tensorlaws_impl_subject tensorlaws_mutants)
target_compile_definitions(properties_test PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}")

add_executable(faulty_suite faulty_suite.cpp)
tensorlaws_configure(faulty_suite)
target_link_libraries(faulty_suite PRIVATE tensorlaws::gtest tensorlaws_mutants)
find_package(OpenMP QUIET COMPONENTS CXX)
if(TARGET OpenMP::OpenMP_CXX)
  target_link_libraries(faulty_suite PRIVATE OpenMP::OpenMP_CXX)
endif()
add_executable(faulty_kernels faulty_kernels.cpp)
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
  "INCLUDES=$<JOIN:$<TARGET_PROPERTY:tensorlaws_adapters,INCLUDE_DIRECTORIES>,:>")
