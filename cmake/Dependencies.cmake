# System libraries only. OpenCL is loaded at run time, so only its headers are needed.
find_package(Threads REQUIRED)
find_package(OpenSSL REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(libuv REQUIRED IMPORTED_TARGET libuv)
pkg_check_modules(libcurl REQUIRED IMPORTED_TARGET libcurl)
pkg_check_modules(libmicrohttpd REQUIRED IMPORTED_TARGET libmicrohttpd)
find_path(RAPIDJSON_INCLUDE_DIR rapidjson/document.h REQUIRED)
find_path(CLI11_INCLUDE_DIR CLI/CLI.hpp REQUIRED)
find_path(SPDLOG_INCLUDE_DIR spdlog/async.h REQUIRED)
find_path(OPENCL_INCLUDE_DIR CL/cl.h REQUIRED)
# Only solo mining of XELIS needs it.
find_path(WSLAY_INCLUDE_DIR wslay/wslay.h)
find_library(WSLAY_LIBRARY wslay)

if(SLUICE_HEADER_ONLY)
  find_path(FMT_INCLUDE_DIR fmt/format.h REQUIRED)
  add_library(fmt::fmt INTERFACE IMPORTED)
  target_include_directories(fmt::fmt INTERFACE ${FMT_INCLUDE_DIR})
  target_compile_definitions(fmt::fmt INTERFACE FMT_HEADER_ONLY)
else()
  find_package(fmt REQUIRED)
endif()

# Static libraries must come before those that they use.
target_link_libraries(PkgConfig::libcurl INTERFACE OpenSSL::SSL)
if(WIN32)
  set(CMAKE_CXX_STANDARD_LIBRARIES "-lcrypt32 -lwinmm -lws2_32")
endif()
