find_package(Threads REQUIRED)
add_executable(tensorlaws_tool check.cpp commands.cpp jobs.cpp json_report.cpp main.cpp mutants.cpp
               summary.cpp targets.cpp terminal.cpp)
add_executable(tensorlaws::tool ALIAS tensorlaws_tool)
tensorlaws_configure(tensorlaws_tool)
target_link_libraries(tensorlaws_tool
  PRIVATE tensorlaws::laws tensorlaws_mutants tensorlaws_impl_subject CLI11::CLI11 Threads::Threads)

# The build tree has an install's layout, so the tool finds its Python side in either.
set_target_properties(tensorlaws_tool PROPERTIES OUTPUT_NAME tensorlaws EXPORT_NAME tool
                      RUNTIME_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/bin>")
target_compile_definitions(tensorlaws_tool PRIVATE TENSORLAWS_VERSION="${PROJECT_VERSION}"
                           TENSORLAWS_PYTHON_FROM_BIN="../share/tensorlaws/python")
set(python_side "${PROJECT_BINARY_DIR}/share/tensorlaws/python")
file(REMOVE_RECURSE "${python_side}")
file(MAKE_DIRECTORY "${python_side}/known")
foreach(path python/tensorlaws_worker.py libraries/numpy_adapter.py libraries/torch_adapter.py
             libraries/known/numpy libraries/known/torch)
  string(REGEX MATCH "/.*" inside "${path}")
  file(CREATE_LINK "${PROJECT_SOURCE_DIR}/adapters/${path}" "${python_side}${inside}" SYMBOLIC)
  if(TENSORLAWS_INSTALL AND IS_DIRECTORY "${PROJECT_SOURCE_DIR}/adapters/${path}")
    install(DIRECTORY "${PROJECT_SOURCE_DIR}/adapters/${path}" DESTINATION share/tensorlaws/python/known)
  elseif(TENSORLAWS_INSTALL)
    install(FILES "${PROJECT_SOURCE_DIR}/adapters/${path}" DESTINATION share/tensorlaws/python)
  endif()
endforeach()

if(tensorlaws_testing)
  add_subdirectory(tests)
endif()
