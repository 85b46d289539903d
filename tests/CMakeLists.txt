find_package(GTest REQUIRED)
find_package(Python3 REQUIRED COMPONENTS Interpreter)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC .)
target_compile_definitions(test_support PRIVATE SLUICE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(test_support PUBLIC sluice_work GTest::gtest_main)

# A phone has no PoCL, and there the tests use its GPU.
set(pocl /etc/OpenCL/vendors/pocl.icd)
if(EXISTS ${pocl})
  set(on_pocl OCL_ICD_VENDORS=${pocl} POCL_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache/pocl)
endif()
set(unit_environment XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/test-cache ${on_pocl})

# One GoogleTest program for each folder of src/.
foreach(module platform base crypto work settings config net backend app)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${module}/*.cpp)
  if(sources)
    add_executable(test_${module} ${sources})
    target_link_libraries(test_${module} PRIVATE sluice_${module} test_support)
    # Test code gains nothing from the optimizer, and compiles three times faster without it.
    target_compile_options(test_${module} PRIVATE -O0)
    add_test(NAME ${module} COMMAND test_${module})
    set_tests_properties(${module} PROPERTIES LABELS unit TIMEOUT 900 ENVIRONMENT "${unit_environment}")
  endif()
endforeach()

# Stand-ins for NVML and ADL, under NVML's name, and the tests of sensors and control in a made-up /sys.
if(NOT WIN32 AND NOT ANDROID)
  add_library(nvidia-ml SHARED cards/nvml.cpp cards/adl.cpp)
  set_target_properties(nvidia-ml PROPERTIES SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY cards)
  file(GLOB sources CONFIGURE_DEPENDS hardware/*.cpp)
  add_executable(test_hardware ${sources})
  add_dependencies(test_hardware nvidia-ml)
  target_link_libraries(test_hardware PRIVATE sluice_backend test_support)
  target_compile_options(test_hardware PRIVATE -O0)
  target_compile_definitions(test_hardware PRIVATE STAND_IN_LIBRARY="$<TARGET_FILE:nvidia-ml>"
                                                   SLUICE_TESTS_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
  add_test(NAME hardware COMMAND test_hardware)
  set_tests_properties(hardware PROPERTIES LABELS unit TIMEOUT 900)
endif()

add_library(visible_close OBJECT EXCLUDE_FROM_ALL sanitizer/visible_close.cpp)
if(SLUICE_SANITIZE STREQUAL thread)
  target_link_libraries(sluice PRIVATE visible_close)
endif()

# It finds the calls that it does not override in the real loader, which it must therefore link.
if(EXISTS ${pocl} AND NOT WIN32)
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
  set_tests_properties(${test} PROPERTIES LABELS e2e TIMEOUT 900 ENVIRONMENT
                                          "SLUICE_BUILD=${PROJECT_BINARY_DIR}")
endforeach()
