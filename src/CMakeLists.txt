# Each folder is a library, and links only the folders that it may use.
sluice_module(platform PkgConfig::libuv OpenSSL::SSL Threads::Threads ${CMAKE_DL_LIBS})
if(WIN32)
  enable_language(RC)
  set(is_program $<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>)
  target_sources(sluice_platform INTERFACE $<${is_program}:${CMAKE_CURRENT_SOURCE_DIR}/platform/windows/program.rc>)
  target_compile_definitions(sluice_platform PUBLIC _WIN32_WINNT=0x0A00 WIN32_LEAN_AND_MEAN NOGDI)
  target_link_options(sluice_platform INTERFACE -Wl,--stack,0x800000)
endif()
sluice_module(base sluice_platform fmt::fmt OpenSSL::Crypto)
target_include_directories(sluice_base SYSTEM PUBLIC ${RAPIDJSON_INCLUDE_DIR})
set_source_files_properties(base/version.cpp PROPERTIES COMPILE_DEFINITIONS
                                                        SLUICE_VERSION="${PROJECT_VERSION}")

sluice_module(crypto sluice_base)
# Two hashes depend on the rounding of every float operation. All are slow without the optimizer.
target_compile_options(sluice_crypto PRIVATE -ffp-contract=off -O3)
sluice_module(work sluice_crypto)
sluice_module(settings sluice_crypto)
sluice_module(config sluice_settings)
target_include_directories(sluice_config SYSTEM PRIVATE ${CLI11_INCLUDE_DIR})
sluice_module(net sluice_work sluice_settings PkgConfig::libcurl PkgConfig::libmicrohttpd)
if(WSLAY_INCLUDE_DIR AND WSLAY_LIBRARY)
  target_include_directories(sluice_net SYSTEM PRIVATE ${WSLAY_INCLUDE_DIR})
  target_link_libraries(sluice_net PRIVATE ${WSLAY_LIBRARY})
  target_compile_definitions(sluice_net PRIVATE SLUICE_HAS_WSLAY)
endif()

sluice_module(backend sluice_work sluice_settings)
target_include_directories(sluice_backend SYSTEM PUBLIC ${OPENCL_INCLUDE_DIR})
target_compile_definitions(sluice_backend PUBLIC CL_TARGET_OPENCL_VERSION=120)
sluice_embed_kernels(sluice_backend backend/opencl/cl)

sluice_module(app sluice_backend sluice_config sluice_net)
sluice_embed_text(sluice_app app/api/status.html status_page.inc)

add_executable(sluice main.cpp)
target_link_libraries(sluice PRIVATE sluice_app)
set_target_properties(sluice PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
