# The engine of a kernel check, for the process in which a Python body runs. It takes only the
# functions that it calls, since others need RapidCheck, which Debian does not build for loading.
add_library(tensorlaws_bridge MODULE bridge.cpp)
tensorlaws_configure(tensorlaws_bridge)
tensorlaws_optimise(tensorlaws_bridge -O1)
set(parts kernel runner draw reference core)
list(TRANSFORM parts PREPEND tensorlaws_)
add_dependencies(tensorlaws_bridge ${parts})
list(TRANSFORM parts REPLACE ".+" "$<TARGET_FILE:\\0>")
target_link_libraries(tensorlaws_bridge PRIVATE ${parts} ${tensorlaws_internals} tl::expected)
target_include_directories(tensorlaws_bridge
                           PRIVATE $<TARGET_PROPERTY:tensorlaws_kernel,INTERFACE_INCLUDE_DIRECTORIES>)
# An interpreter may have loaded an older libstdc++ already.
target_link_options(tensorlaws_bridge PRIVATE -static-libstdc++ LINKER:--gc-sections,--exclude-libs,ALL)
set_target_properties(tensorlaws_bridge PROPERTIES PREFIX "" OUTPUT_NAME bridge
  CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON LINK_DEPENDS "${parts}"
  LIBRARY_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/lib/tensorlaws>")
