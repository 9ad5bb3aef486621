file(GLOB sources CONFIGURE_DEPENDS
     support/*.cpp model/*.cpp cases/*.cpp isolation/*.cpp explain/*.cpp search/*.cpp)
tensorlaws_library(runner ${sources})
target_link_libraries(tensorlaws_runner PUBLIC tensorlaws::reference rapidcheck
                      PRIVATE ${tensorlaws_internals} Boost::headers)

if(tensorlaws_testing)
  tensorlaws_test(runner_test SOURCES tests/runner_test.cpp LINK tensorlaws::laws tensorlaws_internals)
endif()
if(TENSORLAWS_BUILD_FUZZER)
  add_executable(case_fuzzer tests/case_fuzzer.cpp)
  tensorlaws_configure(case_fuzzer)
  target_link_libraries(case_fuzzer PRIVATE tensorlaws_impl_subject -fsanitize=fuzzer)
endif()
