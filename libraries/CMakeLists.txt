if(tensorlaws_has_impl)
  add_library(tensorlaws_impl_subject STATIC impl/impl_subject.cpp)
  tensorlaws_configure(tensorlaws_impl_subject)
  target_link_libraries(tensorlaws_impl_subject
                        PUBLIC tensorlaws::adapter tensorlaws::impl tensorlaws_internals)
endif()
if(NOT tensorlaws_testing)
  return()
endif()

# Each library is checked where it is installed, with its known findings, and briefly.
function(tensorlaws_check_library name target debian)
  if(NOT TARGET ${target})
    message(STATUS "${name} is not checked: it needs ${debian}")
    return()
  endif()
  set(known "${CMAKE_CURRENT_SOURCE_DIR}/${name}/known")
  if(NOT EXISTS "${known}")
    set(known none)
  endif()
  tensorlaws_test(${name}_test SOURCES ${name}/${name}_test.cpp LINK tensorlaws::gtest ${target}
                  PROPERTIES LABELS libraries ENVIRONMENT "TENSORLAWS_KNOWN=${known}"
                             ENVIRONMENT_MODIFICATION TENSORLAWS_CASES=set:300)
  # As their users ship them, and without the half of the build time that -O2 would add.
  target_compile_definitions(${name}_test PRIVATE NDEBUG)
  target_compile_options(${name}_test PRIVATE -O1)
endfunction()

find_package(xtensor CONFIG QUIET)
find_package(Eigen3 CONFIG QUIET)
# Debian's package of OpenCV's core module has no CMake files.
find_path(TENSORLAWS_OPENCV_INCLUDE opencv2/core.hpp PATH_SUFFIXES opencv4)
find_library(TENSORLAWS_OPENCV_CORE opencv_core)
if(TENSORLAWS_OPENCV_INCLUDE AND TENSORLAWS_OPENCV_CORE)
  add_library(opencv_core UNKNOWN IMPORTED)
  set_target_properties(opencv_core PROPERTIES IMPORTED_LOCATION "${TENSORLAWS_OPENCV_CORE}"
                        INTERFACE_INCLUDE_DIRECTORIES "${TENSORLAWS_OPENCV_INCLUDE}")
endif()

tensorlaws_check_library(xtensor xtensor libxtensor-dev)
include(CheckCXXCompilerFlag)
check_cxx_compiler_flag("-fno-relaxed-template-template-args -Wno-deprecated" tensorlaws_can_be_strict)
if(TARGET xtensor_test AND xtensor_VERSION VERSION_LESS 0.26 AND tensorlaws_can_be_strict)
  # xtensor 0.24 does not compile under clang 19's default.
  target_compile_options(xtensor_test PRIVATE -fno-relaxed-template-template-args -Wno-deprecated)
endif()
tensorlaws_check_library(eigen Eigen3::Eigen libeigen3-dev)
tensorlaws_check_library(opencv opencv_core libopencv-core-dev)
