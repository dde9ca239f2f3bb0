cmake_minimum_required(VERSION 4.4)
project(Fire VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Fault injection and mutation testing for C and C++")

option(FIRE_TESTS "Build the tests" OFF)
option(FIRE_SANITIZE "Build under ASan and UBSan, with Clang; test/sanitize sets this" OFF)
option(FIRE_FUZZ "Build for the fuzzers, with Clang; test/fuzz/run sets this" OFF)

include(scripts/Toolchain.cmake)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()
# -O3 builds slower and runs no faster.
string(REPLACE "-O3" "-O2" CMAKE_C_FLAGS_RELEASE "${CMAKE_C_FLAGS_RELEASE}")
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

set(CMAKE_C_STANDARD 23)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_options(-Wall -Wextra -Werror -Wno-missing-field-initializers)
if(FIRE_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()
if(FIRE_FUZZ OR FIRE_SANITIZE)
  string(REPLACE "-O2 -DNDEBUG" "-O1 -g1" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")
  add_compile_options(-fsanitize=address,undefined,float-cast-overflow
                      -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=address,undefined)
endif()

# The build folder is laid out like an installation, so that the programs find
# each other and the runtime in the same way in both.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(yaml-cpp REQUIRED)

# Parsing these headers would take half of the time of each unit.
file(CONFIGURE OUTPUT Headers.c CONTENT "")
file(CONFIGURE OUTPUT Headers.cpp CONTENT "")
add_library(fire-headers OBJECT ${PROJECT_BINARY_DIR}/Headers.c ${PROJECT_BINARY_DIR}/Headers.cpp)
target_link_libraries(fire-headers PRIVATE fmt::fmt)
# hiredis sets these options, and a header is reusable only with equal ones.
set(header_options -D_FILE_OFFSET_BITS=64 -pthread)
target_compile_options(fire-headers PRIVATE ${header_options})
foreach(header algorithm chrono cmath filesystem functional map memory mutex optional ranges set
        sstream unordered_map variant vector fmt/format.h)
  target_precompile_headers(fire-headers PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:<${header}$<ANGLE-R>>")
endforeach()
# A library with C sources can reuse only a target that has a header for C too.
target_precompile_headers(fire-headers PRIVATE <stddef.h>)

function(fire_reuse_headers target)
  target_compile_options(${target} PRIVATE ${header_options})
  target_precompile_headers(${target} REUSE_FROM fire-headers)
endfunction()

# Makes the library fire-NAME from every source in and below the current
# directory, and links it with the libraries that scripts/layers.txt allows it.
# Formats, protocols and generators register themselves, so a program that needs
# them links their library with WHOLE_ARCHIVE.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS scripts/layers.txt)
function(fire_add_part name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  add_library(fire-${name} STATIC ${sources})
  target_include_directories(fire-${name} PUBLIC ${PROJECT_SOURCE_DIR}/tool
                             ${PROJECT_SOURCE_DIR}/runtime)
  file(STRINGS ${PROJECT_SOURCE_DIR}/scripts/layers.txt layers REGEX "^tool/${name}[/:]")
  string(REGEX MATCHALL "tool/[a-z]+" dependencies "${layers}")
  list(REMOVE_ITEM dependencies tool/${name})
  list(TRANSFORM dependencies REPLACE "tool/" "fire-")
  target_link_libraries(fire-${name} PUBLIC ${dependencies} ${ARGN})
  fire_reuse_headers(fire-${name})
  set_property(GLOBAL APPEND PROPERTY FIRE_PARTS fire-${name})
endfunction()

file(GLOB parts CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
     runtime/CMakeLists.txt tool/*/CMakeLists.txt)
list(TRANSFORM parts REPLACE "/CMakeLists.txt" "")
# The command line links every part, so it comes last.
list(REMOVE_ITEM parts tool/cli)
foreach(part IN LISTS parts ITEMS tool/cli)
  add_subdirectory(${part})
endforeach()

include(scripts/Package.cmake)

install(DIRECTORY examples/faults DESTINATION share/fire)

if(FIRE_TESTS)
  enable_testing()
  add_subdirectory(test)
endif()
if(FIRE_TESTS OR FIRE_FUZZ)
  add_subdirectory(test/fuzz)
endif()
