tensorlaws_library(reference assemble.cpp block_maps.cpp index_maps.cpp layout.cpp moves.cpp
                   maps.cpp pick_maps.cpp records.cpp shape.cpp steps.cpp tensor.cpp)
target_link_libraries(tensorlaws_reference PUBLIC tensorlaws::core Boost::headers)
set_target_properties(tensorlaws_reference PROPERTIES POSITION_INDEPENDENT_CODE ON)

if(tensorlaws_testing)
  tensorlaws_test(reference_test SOURCES tests/reference_test.cpp LINK tensorlaws::reference)
endif()
