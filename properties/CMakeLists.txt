file(GLOB families CONFIGURE_DEPENDS laws/*.cpp)
tensorlaws_library(laws clause.cpp for_compilers.cpp laws.cpp ${families})
target_link_libraries(tensorlaws_laws PUBLIC tensorlaws::generators tensorlaws::runner
                      PRIVATE ${tensorlaws_internals})

# Objects and not an archive, from which the linker would drop the faults: nothing names them.
file(GLOB mutants CONFIGURE_DEPENDS mutants/*.cpp mutants/moves/*.cpp)
add_library(tensorlaws_mutants OBJECT ${mutants})
tensorlaws_configure(tensorlaws_mutants)
target_link_libraries(tensorlaws_mutants PUBLIC tensorlaws::adapters tensorlaws_internals)

if(tensorlaws_has_gtest)
  tensorlaws_library(gtest
    gtest/kernels.cpp gtest/matchers.cpp gtest/replay_ledger.cpp gtest/suite.cpp
    gtest/test_run.cpp gtest/test_worker.cpp
    kernels/body_check.cpp kernels/body_subject.cpp kernels/kernel_laws.cpp)
  target_link_libraries(tensorlaws_gtest PUBLIC tensorlaws::laws tensorlaws::adapters GTest::gtest
                        PRIVATE ${tensorlaws_internals})
endif()

if(tensorlaws_testing)
  add_subdirectory(tests)
endif()
