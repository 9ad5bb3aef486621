# Stops with one message on a system where the build could only end in compiler errors.

if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
  message(FATAL_ERROR "tensorlaws needs Linux, and this is ${CMAKE_SYSTEM_NAME}. "
                      "Build it in a Linux container, or in WSL on Windows.")
endif()

set(tensorlaws_oldest_GNU 12)
set(tensorlaws_oldest_Clang 16)
set(oldest "${tensorlaws_oldest_${CMAKE_CXX_COMPILER_ID}}")
if(oldest AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS oldest)
  message(FATAL_ERROR "tensorlaws needs g++ ${tensorlaws_oldest_GNU} or clang ${tensorlaws_oldest_Clang}, "
                      "and ${CMAKE_CXX_COMPILER} is version ${CMAKE_CXX_COMPILER_VERSION}. "
                      "With conda, environment.yml brings newer tools and needs no root.")
endif()
