tensorlaws_library(adapter adapter/cycling_buffer.cpp adapter/slice_range.cpp adapter/subject.cpp)
target_link_libraries(tensorlaws_adapter PUBLIC tensorlaws::runner PRIVATE ${tensorlaws_internals})

if(tensorlaws_has_gtest)
  file(GLOB sources CONFIGURE_DEPENDS kernel/*.cpp gtest/*.cpp)
  tensorlaws_library(gtest ${sources})
  target_link_libraries(tensorlaws_gtest
    PUBLIC tensorlaws::laws tensorlaws::kernel tensorlaws::adapter tensorlaws::generators GTest::gtest
    PRIVATE ${tensorlaws_internals})
endif()

if(tensorlaws_testing)
  add_subdirectory(tests)
endif()
