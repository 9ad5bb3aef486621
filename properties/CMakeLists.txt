file(GLOB families CONFIGURE_DEPENDS laws/*.cpp)
tensorlaws_library(laws clause.cpp laws.cpp ${families})
target_link_libraries(tensorlaws_laws PUBLIC tensorlaws::generators tensorlaws::runner)

# Objects and not an archive, from which the linker would drop the faults: nothing names them.
file(GLOB mutants CONFIGURE_DEPENDS mutants/*.cpp)
add_library(tensorlaws_mutants OBJECT ${mutants})
tensorlaws_configure(tensorlaws_mutants)
target_link_libraries(tensorlaws_mutants PUBLIC tensorlaws::adapters)
