# Objects and not an archive, from which the linker would drop the faults: nothing names them.
file(GLOB sources CONFIGURE_DEPENDS *.cpp moves/*.cpp)
add_library(tensorlaws_mutants OBJECT ${sources})
tensorlaws_configure(tensorlaws_mutants)
target_link_libraries(tensorlaws_mutants PUBLIC tensorlaws::adapter tensorlaws_internals)
tensorlaws_optimise(tensorlaws_mutants -O1)
