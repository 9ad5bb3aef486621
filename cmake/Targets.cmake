# How our own targets are built. Every flag is private, so none reaches a user's code.

# What our own sources include, and no user's does. {fmt} is compiled in, so that users need none,
# and theirs may be of any version.
if(tensorlaws_has_gtest OR tensorlaws_has_tool)
  add_library(tensorlaws_internals INTERFACE)
  target_include_directories(tensorlaws_internals INTERFACE "${PROJECT_SOURCE_DIR}")
  target_link_libraries(tensorlaws_internals INTERFACE fmt::fmt-header-only nlohmann_json::nlohmann_json)
endif()
set(tensorlaws_internals "$<BUILD_INTERFACE:tensorlaws_internals>")

function(tensorlaws_configure target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
    # Unoptimised, the reference is too slow for large cases, so only Debug leaves it so.
    target_compile_options(${target} PRIVATE $<$<CONFIG:>:-O2>)
    # Position-independent code could otherwise inline none of its own public functions.
    target_compile_options(${target} PRIVATE -fno-semantic-interposition)
    if(PROJECT_IS_TOP_LEVEL)
      target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wconversion
                             -Wno-sign-conversion $<$<BOOL:${TENSORLAWS_WERROR}>:-Werror>)
    endif()
    # clang 19 warns of a deprecated call inside libstdc++ 12's own `stable_sort`.
    target_compile_options(${target} PRIVATE
                           $<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)
  endif()
  # A target compiles as one unit. Most of a file's time goes on the headers and templates that its
  # neighbours also need.
  if(NOT DEFINED CMAKE_UNITY_BUILD)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON)
  endif()
  set_target_properties(${target} PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
  if(NOT TENSORLAWS_INSTALL AND NOT PROJECT_IS_TOP_LEVEL)
    set_target_properties(${target} PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()
endfunction()

# A level for one target, outside a Debug build. Where a check spends little of its time, -O2 would
# only lengthen the build.
function(tensorlaws_optimise target level)
  target_compile_options(${target} PRIVATE $<$<NOT:$<CONFIG:Debug>>:${level}>)
endfunction()

# For the targets whose parts go into the library that Python loads.
function(tensorlaws_loadable)
  foreach(target IN LISTS ARGN)
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
    target_compile_options(${target} PRIVATE -ffunction-sections -fdata-sections)
  endforeach()
endfunction()

# tensorlaws::<name>. It sees its own include/ and those of what it links, and no other folder's.
function(tensorlaws_library name)
  add_library(tensorlaws_${name} STATIC ${ARGN})
  add_library(tensorlaws::${name} ALIAS tensorlaws_${name})
  tensorlaws_configure(tensorlaws_${name})
  set_target_properties(tensorlaws_${name} PROPERTIES EXPORT_NAME ${name})
  if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/include")
    target_include_directories(tensorlaws_${name}
                               PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")
  endif()
endfunction()

# A GoogleTest binary whose tests ctest lists one by one.
function(tensorlaws_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINK;PROPERTIES")
  add_executable(${name} ${arg_SOURCES})
  tensorlaws_configure(${name})
  target_link_libraries(${name} PRIVATE ${arg_LINK} GTest::gtest_main)
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
                       PROPERTIES TIMEOUT 900 ${arg_PROPERTIES})
endfunction()

# A file of Python unittest cases in the current folder. Further arguments are its environment.
function(tensorlaws_python_test name)
  if(NOT TENSORLAWS_PYTHON)
    message(STATUS "${name} is left out: it needs python3")
    return()
  endif()
  add_test(NAME ${name} COMMAND "${TENSORLAWS_PYTHON}" -B -m unittest --verbose ${name}
           WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
  set(environment "PYTHONPATH=${PROJECT_SOURCE_DIR}/cli/tests" "TOOL=$<TARGET_FILE:tensorlaws_tool>")
  set_tests_properties(${name} PROPERTIES TIMEOUT 900 COST 100 ENVIRONMENT "${environment};${ARGN}")
endfunction()
