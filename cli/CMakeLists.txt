add_executable(tensorlaws_tool check.cpp commands.cpp jobs.cpp main.cpp mutants.cpp targets.cpp)
add_executable(tensorlaws::tool ALIAS tensorlaws_tool)
tensorlaws_configure(tensorlaws_tool)
target_link_libraries(tensorlaws_tool
  PRIVATE tensorlaws::laws tensorlaws_mutants tensorlaws_impl_subject CLI11::CLI11)

# The build tree has an install's layout, so the tool finds its Python side in either.
set_target_properties(tensorlaws_tool PROPERTIES OUTPUT_NAME tensorlaws EXPORT_NAME tool
                      RUNTIME_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/bin>")
target_compile_definitions(tensorlaws_tool PRIVATE TENSORLAWS_VERSION="${PROJECT_VERSION}"
                           TENSORLAWS_PYTHON_FROM_BIN="../share/tensorlaws/python")
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/share/tensorlaws")
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/adapters/python"
     "${PROJECT_BINARY_DIR}/share/tensorlaws/python" SYMBOLIC)

if(tensorlaws_testing)
  add_subdirectory(tests)
endif()
