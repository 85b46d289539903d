# sluice_module(<folder> <library>...): the library sluice_<folder>, from every source under the folder.
# Of its subfolders posix and windows, only this system's is taken.
function(sluice_module folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp ${folder}/*.h)
  if(WIN32)
    list(FILTER sources EXCLUDE REGEX "/posix/[^/]+$")
  else()
    list(FILTER sources EXCLUDE REGEX "/windows/[^/]+$")
  endif()
  add_library(sluice_${folder} STATIC ${sources})
  set_target_properties(sluice_${folder} PROPERTIES LINKER_LANGUAGE CXX)
  target_include_directories(sluice_${folder} PUBLIC ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(sluice_${folder} PUBLIC ${ARGN})
endfunction()

# sluice_embed_kernels(<target> <folder>): compiles the folder's .cl files into the target, as text.
function(sluice_embed_kernels target folder)
  file(GLOB_RECURSE kernels CONFIGURE_DEPENDS ${folder}/*.cl)
  set(table ${CMAKE_CURRENT_BINARY_DIR}/generated/kernel_files.inc)
  add_custom_command(
    OUTPUT ${table}
    COMMAND ${CMAKE_COMMAND} -DFOLDER=${CMAKE_CURRENT_SOURCE_DIR}/${folder} -DOUTPUT=${table}
            -P ${PROJECT_SOURCE_DIR}/cmake/EmbedKernels.cmake
    DEPENDS ${kernels} ${PROJECT_SOURCE_DIR}/cmake/EmbedKernels.cmake
    COMMENT "Embedding the OpenCL kernels")
  add_custom_target(kernel_files DEPENDS ${table})
  add_dependencies(${target} kernel_files)
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
endfunction()

# sluice_embed_text(<target> <file> <name>): the file as a string literal, for #include "<name>".
function(sluice_embed_text target file name)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  file(READ ${file} text)
  file(CONFIGURE OUTPUT generated/${name} CONTENT "R\"text(@text@)text\"" @ONLY)
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
endfunction()

# sluice_embed_version(<target>): the version and the commit, in a file of their own that each build checks.
function(sluice_embed_version target)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/generated/version.cpp)
  add_custom_target(
    version_file
    COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DVERSION=${PROJECT_VERSION} -DOUTPUT=${source}
            -P ${PROJECT_SOURCE_DIR}/cmake/Version.cmake
    BYPRODUCTS ${source} VERBATIM)
  add_dependencies(${target} version_file)
  target_sources(${target} PRIVATE ${source})
  set_source_files_properties(${source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()
