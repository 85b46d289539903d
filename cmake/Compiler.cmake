set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_OPTIMIZE_DEPENDENCIES ON)

# Most of a file's cost is the standard library's templates, so one translation unit for each library makes the
# build and clang-tidy several times faster. Private names must differ within a library.
option(CMAKE_UNITY_BUILD "Compile each library as one translation unit" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

# Outside of crypto, the host mostly waits. More optimization there only makes the build longer.
string(REPLACE -O3 -O1 CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

# Designated initializers leave members at their defaults on purpose.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # These come from the optimizer, and misjudge the standard library's own strings and optionals.
  add_compile_options(-Wno-restrict -Wno-maybe-uninitialized -Wno-stringop-overflow)
endif()
if(SLUICE_WERROR)
  add_compile_options(-Werror)
endif()
if(SLUICE_SANITIZE)
  add_compile_options(-fsanitize=${SLUICE_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer
                      -fsanitize-ignorelist=${CMAKE_CURRENT_LIST_DIR}/sanitizer-ignores.txt)
  # Drivers' functions are called through pointers whose handle types are our own.
  add_compile_options(-fno-sanitize=function)
  add_link_options(-fsanitize=${SLUICE_SANITIZE})
endif()
if(MINGW)
  # A large unit has more sections than the usual object format holds.
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Wa,-mbig-obj>)
endif()
