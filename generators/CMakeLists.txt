# What the laws draw and shrink with. The tool needs no more.
file(GLOB sources CONFIGURE_DEPENDS draw/*.cpp shrink/*.cpp)
tensorlaws_library(draw ${sources})
target_link_libraries(tensorlaws_draw PUBLIC tensorlaws::reference rapidcheck)
tensorlaws_optimise(tensorlaws_draw -O1)
target_include_directories(tensorlaws_draw PRIVATE "${PROJECT_SOURCE_DIR}")

tensorlaws_library(generators generators.cpp move_generators.cpp)
target_link_libraries(tensorlaws_generators PUBLIC tensorlaws::draw)
target_include_directories(tensorlaws_generators PRIVATE "${PROJECT_SOURCE_DIR}")

if(tensorlaws_testing)
  tensorlaws_test(generators_test SOURCES tests/generators_test.cpp LINK tensorlaws::generators)
endif()
