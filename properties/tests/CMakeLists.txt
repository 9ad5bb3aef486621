set(folder ../rapidcheck)
tensorlaws_test(function_laws
  SOURCES ${folder}/exhaustive.cpp ${folder}/main.cpp ${folder}/records.cpp
          ${folder}/shapes.cpp ${folder}/twins.cpp
  LINK tensorlaws::generators tensorlaws::impl tensorlaws::runner tensorlaws_internals
  PROPERTIES LABELS laws)
tensorlaws_test(rapidcheck_laws SOURCES ${folder}/main.cpp ${folder}/programs.cpp
  LINK tensorlaws::laws tensorlaws_impl_subject PROPERTIES LABELS laws)
set(build_dir BUILD_DIR="${PROJECT_BINARY_DIR}")
target_compile_definitions(function_laws PRIVATE ${build_dir} DEFAULT_CASES=2000)
# The laws on tensors also get their full count below, in isolation.
target_compile_definitions(rapidcheck_laws PRIVATE ${build_dir} DEFAULT_CASES=500)

tensorlaws_test(tensor_laws SOURCES subjects_test.cpp
  LINK tensorlaws::gtest tensorlaws_impl_subject hwy::hwy PROPERTIES LABELS laws)
tensorlaws_test(public_functions_test SOURCES public_functions_test.cpp LINK tensorlaws::gtest
  PROPERTIES ENVIRONMENT TENSORLAWS_CASES=250)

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
  SOURCES huge_laws_test.cpp laws_test.cpp operations_test.cpp
  LINK tensorlaws::gtest tensorlaws_impl_subject tensorlaws_mutants)
target_compile_definitions(properties_test PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}")
