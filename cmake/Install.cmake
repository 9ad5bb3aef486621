# The install rules, the CMake package and the Debian package.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
include("${CMAKE_CURRENT_LIST_DIR}/ShippedLibraries.cmake")
set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/tensorlaws")

# Each set is a file of its own, so that a user loads only those whose dependencies they have.
function(tensorlaws_install set)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "TARGETS;HEADERS")
  list(TRANSFORM arg_TARGETS PREPEND tensorlaws_)
  install(TARGETS ${arg_TARGETS} EXPORT tensorlaws-${set}
          RUNTIME DESTINATION bin INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
  install(EXPORT tensorlaws-${set} NAMESPACE tensorlaws:: DESTINATION "${package_dir}")
  foreach(folder IN LISTS arg_HEADERS)
    install(DIRECTORY "${PROJECT_SOURCE_DIR}/${folder}/include/" TYPE INCLUDE)
  endforeach()
endfunction()

tensorlaws_install(core TARGETS core HEADERS core)
foreach(component reference impl)
  if(tensorlaws_has_${component})
    tensorlaws_install(${component} TARGETS ${component} HEADERS ${component})
  endif()
endforeach()
if(tensorlaws_has_generators)
  tensorlaws_install(generators TARGETS draw generators HEADERS generators)
endif()
if(tensorlaws_has_gtest)
  tensorlaws_install(gtest TARGETS runner kernel adapter laws gtest HEADERS sdk/cpp)
endif()
if(tensorlaws_has_tool)
  tensorlaws_install(tool TARGETS tool)
  install(TARGETS tensorlaws_bridge DESTINATION lib/tensorlaws)
  install(DIRECTORY sdk/python/tensorlaws DESTINATION share/tensorlaws/python
          PATTERN __pycache__ EXCLUDE)
  tensorlaws_install_libraries(.)
  # Libraries from outside the system's folders, such as conda's, must still be found.
  set_target_properties(tensorlaws_tool PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
endif()

configure_file(cmake/tensorlawsConfig.cmake.in tensorlawsConfig.cmake @ONLY)
write_basic_package_version_file(tensorlawsConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/Components.cmake "${PROJECT_BINARY_DIR}/tensorlawsConfig.cmake"
              "${PROJECT_BINARY_DIR}/tensorlawsConfigVersion.cmake" DESTINATION "${package_dir}")
install(FILES LICENSE DESTINATION "${CMAKE_INSTALL_DATAROOTDIR}/doc/tensorlaws" RENAME copyright)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The tensorlaws maintainers")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  # The tool's libraries are read from the binary. Each target needs its packages to be used.
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS
      "libboost-dev, libexpected-dev, libgtest-dev, libhwy-dev, librapidcheck-dev")
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "python3, python3-numpy")
  include(CPack)
endif()
