file(GLOB families CONFIGURE_DEPENDS laws/*.cpp)
tensorlaws_library(laws clause.cpp for_compilers.cpp huge_clause.cpp laws.cpp model_scene.cpp ${families})
target_link_libraries(tensorlaws_laws PUBLIC tensorlaws::runner PRIVATE ${tensorlaws_internals})
tensorlaws_optimise(tensorlaws_laws -O1)

if(tensorlaws_testing)
  add_subdirectory(tests)
endif()
