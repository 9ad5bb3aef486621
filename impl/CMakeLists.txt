file(GLOB sources CONFIGURE_DEPENDS loops/*.cpp moves/*.cpp)
tensorlaws_library(impl access.cpp axes.cpp shape.cpp tensor.cpp view.cpp ${sources})
target_link_libraries(tensorlaws_impl PUBLIC tensorlaws::core PRIVATE hwy::hwy)
# Highway includes the loops once for each CPU target, by their path from here.
target_include_directories(tensorlaws_impl PRIVATE .)
set_target_properties(tensorlaws_impl PROPERTIES POSITION_INDEPENDENT_CODE ON)
set_source_files_properties(loops/copy.cpp loops/indexed.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

if(tensorlaws_testing)
  tensorlaws_test(copy_test SOURCES tests/copy_test.cpp LINK tensorlaws::impl hwy::hwy)
  tensorlaws_test(rows_test SOURCES tests/rows_test.cpp LINK tensorlaws::impl hwy::hwy)
  tensorlaws_test(storage_test SOURCES tests/storage_test.cpp LINK tensorlaws::impl)
endif()
