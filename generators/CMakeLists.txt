tensorlaws_library(generators
  bad_extents.cpp draft.cpp draw.cpp generators.cpp histories.cpp near_misses.cpp repairs.cpp
  requests.cpp shapes.cpp smaller.cpp smaller_programs.cpp weight.cpp)
target_link_libraries(tensorlaws_generators PUBLIC tensorlaws::reference rapidcheck)
target_include_directories(tensorlaws_generators PRIVATE "${PROJECT_SOURCE_DIR}")

if(tensorlaws_testing)
  tensorlaws_test(generators_test SOURCES tests/generators_test.cpp LINK tensorlaws::generators)
endif()
