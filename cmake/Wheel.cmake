# What a wheel has beside the Python package's own files. TENSORLAWS_BUILT_TOOL names a tool that
# is built already. An editable install uses the build folder as it is.
include("${CMAKE_CURRENT_LIST_DIR}/ShippedLibraries.cmake")
if(SKBUILD_STATE STREQUAL "editable")
  return()
endif()

tensorlaws_install_libraries(tensorlaws)
if(TENSORLAWS_BUILT_TOOL)
  add_custom_target(tensorlaws_tool)
  install(PROGRAMS "${TENSORLAWS_BUILT_TOOL}" DESTINATION tensorlaws/bin)
  cmake_path(GET TENSORLAWS_BUILT_TOOL PARENT_PATH bin)
  install(PROGRAMS "${bin}/../lib/tensorlaws/bridge.so" DESTINATION tensorlaws/lib/tensorlaws)
else()
  set_target_properties(tensorlaws_tool PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS tensorlaws_tool DESTINATION tensorlaws/bin)
  install(TARGETS tensorlaws_bridge DESTINATION tensorlaws/lib/tensorlaws)
endif()
