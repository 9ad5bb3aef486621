find_package(Threads REQUIRED)
add_executable(tensorlaws_tool check.cpp commands.cpp conclusion.cpp json_report.cpp main.cpp
               mutants.cpp relay.cpp rounds.cpp serve.cpp targets.cpp terminal.cpp)
add_executable(tensorlaws::tool ALIAS tensorlaws_tool)
tensorlaws_configure(tensorlaws_tool)
tensorlaws_optimise(tensorlaws_tool -Og)
# The linker keeps the first copy of each template, so the optimised ones come first.
target_sources(tensorlaws_tool PRIVATE $<TARGET_OBJECTS:tensorlaws_reference>
               $<TARGET_OBJECTS:tensorlaws_core> $<TARGET_OBJECTS:tensorlaws_runner>)
target_link_libraries(tensorlaws_tool
  PRIVATE tensorlaws::laws tensorlaws::kernel tensorlaws_mutants tensorlaws_impl_subject CLI11::CLI11
          Threads::Threads)
add_dependencies(tensorlaws_tool tensorlaws_bridge)

# The build tree has an install's layout, so the tool finds its Python side in either.
set_target_properties(tensorlaws_tool PROPERTIES OUTPUT_NAME tensorlaws EXPORT_NAME tool
                      RUNTIME_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/bin>")
target_compile_definitions(tensorlaws_tool PRIVATE TENSORLAWS_VERSION="${PROJECT_VERSION}")

set(shared "${PROJECT_BINARY_DIR}/share/tensorlaws")
file(REMOVE_RECURSE "${shared}")
file(MAKE_DIRECTORY "${shared}/python")
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/sdk/python/tensorlaws" "${shared}/python/tensorlaws" SYMBOLIC)
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/libraries" "${shared}/libraries" SYMBOLIC)

if(tensorlaws_testing)
  add_subdirectory(tests)
endif()
