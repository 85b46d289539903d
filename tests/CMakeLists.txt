find_package(GTest REQUIRED)
include(GoogleTest)
find_package(Python3 REQUIRED COMPONENTS Interpreter)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC .)
target_compile_definitions(test_support PRIVATE SLUICE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(test_support PUBLIC sluice_work GTest::gtest_main)

# The unit tests' environment. A phone has no PoCL, and there the tests use its GPU.
find_file(POCL_ICD pocl.icd /etc/OpenCL/vendors NO_DEFAULT_PATH)
set(root ${PROJECT_SOURCE_DIR})
set(variables "XDG_CACHE_HOME=${root}/build-cache\nSLUICE_GPU_STATE_DIR=${CMAKE_CURRENT_BINARY_DIR}/gpu-state\n")
if(POCL_ICD)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS pocl.env)
  file(READ pocl.env for_pocl)
  string(APPEND variables "${for_pocl}")
endif()
string(REGEX REPLACE "([A-Z_]+)=([^\n]*)" [[set(ENV{\1} "\2")]] commands "${variables}")
file(CONFIGURE OUTPUT environment.cmake CONTENT "${commands}")
set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES ${CMAKE_CURRENT_BINARY_DIR}/environment.cmake)

# unit_tests(<folder> <library>): the GoogleTest program test_<folder>.
function(unit_tests folder library)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(test_${folder} ${sources})
  target_link_libraries(test_${folder} PRIVATE ${library} test_support)
  if(SLUICE_SANITIZE STREQUAL thread)
    target_link_libraries(test_${folder} PRIVATE visible_close)
  endif()
  # Test code gains nothing from the optimizer, and compiles three times faster without it.
  target_compile_options(test_${folder} PRIVATE -O0)
  if(CMAKE_CROSSCOMPILING) # A process for each test would take too long under Wine.
    add_test(NAME ${folder} COMMAND test_${folder} --gtest_brief=1)
    set_tests_properties(${folder} PROPERTIES LABELS unit TIMEOUT 1800)
  else()
    gtest_discover_tests(test_${folder} TEST_PREFIX ${folder}. NO_PRETTY_VALUES DISCOVERY_MODE PRE_TEST
                         DISCOVERY_TIMEOUT 60 PROPERTIES LABELS unit TIMEOUT 900)
  endif()
endfunction()

foreach(module platform base crypto work settings config net backend app)
  unit_tests(${module} sluice_${module})
endforeach()

# Stand-ins for NVML and ADL, under NVML's name, and the tests of sensors and control in a made-up /sys.
if(NOT WIN32 AND NOT ANDROID)
  add_library(nvidia-ml SHARED gpus/nvml.cpp gpus/adl.cpp)
  set_target_properties(nvidia-ml PROPERTIES SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY gpus)
  unit_tests(hardware sluice_backend)
  add_dependencies(test_hardware nvidia-ml)
  target_compile_definitions(test_hardware PRIVATE STAND_IN_LIBRARY="$<TARGET_FILE:nvidia-ml>"
                                                   SLUICE_TESTS_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
endif()

add_library(visible_close OBJECT EXCLUDE_FROM_ALL sanitizer/visible_close.cpp)
if(SLUICE_SANITIZE STREQUAL thread)
  target_link_libraries(sluice PRIVATE visible_close)
endif()

# It finds the calls that it does not override in the real loader, which it must therefore link.
if(POCL_ICD AND NOT WIN32)
  file(GLOB shim_sources CONFIGURE_DEPENDS shim/*.cpp)
  add_library(shim MODULE ${shim_sources})
  target_include_directories(shim SYSTEM PRIVATE ${OPENCL_INCLUDE_DIR})
  target_compile_definitions(shim PRIVATE CL_TARGET_OPENCL_VERSION=120)
  target_link_libraries(shim PRIVATE -Wl,--no-as-needed -l:libOpenCL.so.1 ${CMAKE_DL_LIBS})
endif()

# Every build compiles the fuzz targets, so that they keep up. Only the preset "fuzz" links them.
foreach(target dialect config)
  add_library(fuzz_${target}_code OBJECT fuzz/${target}.cpp)
  target_link_libraries(fuzz_${target}_code PUBLIC sluice_config sluice_net)
  if(SLUICE_SANITIZE MATCHES fuzzer)
    add_executable(fuzz_${target})
    target_link_libraries(fuzz_${target} PRIVATE fuzz_${target}_code -fsanitize=fuzzer)
  endif()
endforeach()

# One test for each file of e2e/, which drives the real program.
file(GLOB scripts CONFIGURE_DEPENDS e2e/test_*.py)
foreach(script IN LISTS scripts)
  get_filename_component(name ${script} NAME_WE)
  string(REPLACE test_ e2e_ test ${name})
  add_test(NAME ${test} COMMAND Python3::Interpreter -m unittest -v ${name}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/e2e)
  set_tests_properties(${test} PROPERTIES LABELS e2e COST 100 TIMEOUT 900 ENVIRONMENT
                                          "SLUICE_BUILD=${PROJECT_BINARY_DIR}")
endforeach()
