file(GLOB sources CONFIGURE_DEPENDS support/*.cpp model/*.cpp cases/*.cpp isolation/*.cpp
     protocol/*.cpp explain/*.cpp search/*.cpp shrink/*.cpp findings/*.cpp run/*.cpp)
tensorlaws_library(runner ${sources})
target_link_libraries(tensorlaws_runner PUBLIC tensorlaws::draw
                      PRIVATE ${tensorlaws_internals} Boost::headers)
tensorlaws_optimise(tensorlaws_runner -O2)
# Every cell of every case goes through these.
set_source_files_properties(model/oracle.cpp model/cell_sources.cpp PROPERTIES COMPILE_OPTIONS
                            $<$<NOT:$<CONFIG:Debug>>:-O3>)

file(GLOB sources CONFIGURE_DEPENDS kernel/*.cpp)
tensorlaws_library(kernel ${sources})
target_link_libraries(tensorlaws_kernel PUBLIC tensorlaws::runner PRIVATE ${tensorlaws_internals})
tensorlaws_optimise(tensorlaws_kernel -O1)
tensorlaws_loadable(tensorlaws_draw tensorlaws_runner tensorlaws_kernel)

if(tensorlaws_testing)
  tensorlaws_test(runner_test SOURCES tests/runner_test.cpp LINK tensorlaws::laws tensorlaws_internals)
endif()
if(TENSORLAWS_BUILD_FUZZER)
  foreach(name case_fuzzer answer_fuzzer)
    add_executable(${name} tests/${name}.cpp)
    tensorlaws_configure(${name})
    target_link_libraries(${name} PRIVATE tensorlaws_impl_subject -fsanitize=fuzzer)
  endforeach()
endif()
