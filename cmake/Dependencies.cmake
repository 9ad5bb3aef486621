# Sets tensorlaws_has_<component>, or tensorlaws_<component>_missing to what it lacks.
include("${CMAKE_CURRENT_LIST_DIR}/Components.cmake")

# These are needed to build, and not by users of an installed copy.
list(APPEND tensorlaws_gtest_needs fmt nlohmann_json)
set(tensorlaws_tool_needs ${tensorlaws_generators_needs} hwy fmt nlohmann_json CLI11)

foreach(component IN LISTS tensorlaws_components)
  tensorlaws_find(missing ${tensorlaws_${component}_needs})
  set(tensorlaws_${component}_missing "${missing}")
  if(NOT missing)
    set(tensorlaws_has_${component} ON)
  elseif(component STREQUAL "reference" OR TENSORLAWS_REQUIRE_ALL
         OR (SKBUILD AND component STREQUAL "tool"))
    message(FATAL_ERROR "tensorlaws::${component} needs ${missing}")
  else()
    message(STATUS "tensorlaws::${component} is left out: it needs ${missing}")
  endif()
endforeach()

if(tensorlaws_testing AND NOT (tensorlaws_has_gtest AND tensorlaws_has_tool))
  message(WARNING "The tests are left out: they need the parts above. "
                  "-DBUILD_TESTING=OFF silences this.")
  set(tensorlaws_testing OFF)
endif()
if(tensorlaws_testing)
  include(GoogleTest)
  # Debian's Python packages serve /usr/bin/python3, which need not be first on PATH.
  find_program(TENSORLAWS_PYTHON python3 HINTS ${CMAKE_PREFIX_PATH} /usr PATH_SUFFIXES bin
               DOC "The Python that runs the tests")
endif()
