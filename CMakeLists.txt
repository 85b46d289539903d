cmake_minimum_required(VERSION 3.22)
project(sluice VERSION 0.3.0 DESCRIPTION "An OpenCL GPU miner" LANGUAGES CXX)

option(SLUICE_TESTS "Build the tests" OFF)
option(SLUICE_WERROR "Treat compiler warnings as errors" OFF)
option(SLUICE_HEADER_ONLY "Use fmt as headers, where its library does not suit" OFF)
set(SLUICE_SANITIZE "" CACHE STRING "Sanitizers to build with, as for -fsanitize=")
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(cmake/Compiler.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Modules.cmake)

add_subdirectory(src)
if(SLUICE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

include(cmake/Install.cmake)
