find_package(Threads REQUIRED)
add_executable(tensorlaws_tool check.cpp commands.cpp json_report.cpp main.cpp mutants.cpp
               relay.cpp serve.cpp targets.cpp terminal.cpp)
add_executable(tensorlaws::tool ALIAS tensorlaws_tool)
tensorlaws_configure(tensorlaws_tool)
target_link_libraries(tensorlaws_tool
  PRIVATE tensorlaws::laws tensorlaws_mutants tensorlaws_impl_subject CLI11::CLI11 Threads::Threads)

# The build tree has an install's layout, so the tool finds its Python side in either.
set_target_properties(tensorlaws_tool PROPERTIES OUTPUT_NAME tensorlaws EXPORT_NAME tool
                      RUNTIME_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/bin>")
target_compile_definitions(tensorlaws_tool PRIVATE TENSORLAWS_VERSION="${PROJECT_VERSION}")

file(GLOB adapters CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/adapters/libraries/*_adapter.py")
set(known "${PROJECT_SOURCE_DIR}/adapters/libraries/known")
if(SKBUILD)
  # In a wheel, the tool lies inside the Python package.
  set(package_from_bin ..)
  set(libraries_from_bin ../libraries)
  set_target_properties(tensorlaws_tool PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS tensorlaws_tool DESTINATION tensorlaws/bin)
  install(FILES ${adapters} DESTINATION tensorlaws/libraries)
  install(DIRECTORY "${known}" DESTINATION tensorlaws/libraries)
else()
  set(package_from_bin ../share/tensorlaws/python/tensorlaws)
  set(libraries_from_bin ../share/tensorlaws/python)
  set(python_side "${PROJECT_BINARY_DIR}/share/tensorlaws/python")
  set(folders "${PROJECT_SOURCE_DIR}/adapters/python/tensorlaws" "${known}")
  file(REMOVE_RECURSE "${python_side}")
  file(MAKE_DIRECTORY "${python_side}")
  foreach(path IN LISTS adapters folders)
    cmake_path(GET path FILENAME name)
    file(CREATE_LINK "${path}" "${python_side}/${name}" SYMBOLIC)
  endforeach()
  if(TENSORLAWS_INSTALL)
    install(FILES ${adapters} DESTINATION share/tensorlaws/python)
    install(DIRECTORY ${folders} DESTINATION share/tensorlaws/python PATTERN __pycache__ EXCLUDE)
  endif()
endif()
target_compile_definitions(tensorlaws_tool PRIVATE TENSORLAWS_PACKAGE_FROM_BIN="${package_from_bin}"
                           TENSORLAWS_LIBRARIES_FROM_BIN="${libraries_from_bin}")

if(tensorlaws_testing)
  add_subdirectory(tests)
endif()
