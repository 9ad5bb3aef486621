tensorlaws_library(core any_operation.cpp dtype.cpp encoding.cpp error.cpp f32.cpp pick_items.cpp profile.cpp
                   program.cpp special_values.cpp values.cpp)
target_link_libraries(tensorlaws_core PUBLIC tl::expected)
set_target_properties(tensorlaws_core PROPERTIES POSITION_INDEPENDENT_CODE ON)
