# FIRE's functions for a project's own build.
#
#   fire_instrument(TARGET program [NAME name] [FAULTS file] [MODELS ...]
#                   [IN function-glob...] [FILES glob...])
#   fire_add_mutants(TARGET program [NAME name] [FAULTS file] [MODELS ...]
#                    [IN function-glob...] [FILES glob...])
#
# Neither copies the target's settings. At build time fire-cmake repeats the
# target's own compile and link commands, so that no setting can be missed.

if(CMAKE_VERSION VERSION_LESS 3.21)
  set(Fire_FOUND FALSE)
  set(Fire_NOT_FOUND_MESSAGE "FIRE's functions need CMake 3.21 or later")
  return()
endif()
cmake_policy(VERSION 3.21...3.25)

if(NOT TARGET Fire::runtime)
  get_filename_component(_fire_prefix "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
  get_filename_component(_fire_prefix "${_fire_prefix}/../../.." ABSOLUTE)
  set_property(GLOBAL PROPERTY _FIRE_PREFIX "${_fire_prefix}")
  add_library(Fire::runtime SHARED IMPORTED)
  set_target_properties(Fire::runtime PROPERTIES
    IMPORTED_LOCATION "${_fire_prefix}/lib/libfire-runtime.so"
    INTERFACE_INCLUDE_DIRECTORIES "${_fire_prefix}/include")
  unset(_fire_prefix)
endif()

# Makes CMake record the commands of the targets in and below `directory`.
function(_fire_record_commands directory)
  get_property(prefix GLOBAL PROPERTY _FIRE_PREFIX)
  get_property(targets DIRECTORY "${directory}" PROPERTY BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    set_property(TARGET ${target} PROPERTY EXPORT_COMPILE_COMMANDS ON)
    get_property(type TARGET ${target} PROPERTY TYPE)
    get_property(is_selected TARGET ${target} PROPERTY _FIRE_CHOSEN)
    if(is_selected OR type STREQUAL "SHARED_LIBRARY")
      foreach(language C CXX)
        set_property(TARGET ${target} APPEND PROPERTY ${language}_LINKER_LAUNCHER
                     "${prefix}/libexec/fire-cmake" link "${CMAKE_BINARY_DIR}")
      endforeach()
    endif()
  endforeach()
  get_property(subdirectories DIRECTORY "${directory}" PROPERTY SUBDIRECTORIES)
  foreach(subdirectory IN LISTS subdirectories)
    _fire_record_commands("${subdirectory}")
  endforeach()
endfunction()

# Checks the caller's arguments. Sets `work_directory`, the target's binary
# `directory`, and the `options` of fire-cmake.
macro(_fire_prepare function suffix)
  if(arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "${function}: unknown argument '${arg_UNPARSED_ARGUMENTS}'")
  elseif(arg_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "${function}: ${arg_KEYWORDS_MISSING_VALUES} needs a value")
  elseif(NOT TARGET "${arg_TARGET}")
    message(FATAL_ERROR "${function}: TARGET '${arg_TARGET}' is not a target yet")
  elseif(arg_FAULTS AND arg_IN)
    message(FATAL_ERROR "${function}: give FAULTS or IN, not both")
  endif()
  get_property(aliased TARGET ${arg_TARGET} PROPERTY ALIASED_TARGET)
  if(aliased)
    set(arg_TARGET ${aliased})
  endif()
  get_property(type TARGET ${arg_TARGET} PROPERTY TYPE)
  if(NOT type STREQUAL "EXECUTABLE")
    message(FATAL_ERROR "${function}: ${arg_TARGET} is not an executable. Name "
                        "one that links it; its libraries are changed with it")
  endif()
  if(NOT arg_NAME)
    set(arg_NAME ${arg_TARGET}-${suffix})
  endif()

  set_property(TARGET ${arg_TARGET} PROPERTY _FIRE_CHOSEN ON)
  get_property(recording GLOBAL PROPERTY _FIRE_RECORDING)
  if(NOT recording)
    set_property(GLOBAL PROPERTY _FIRE_RECORDING ON)
    cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}"
                   CALL _fire_record_commands "${CMAKE_SOURCE_DIR}")
  endif()

  get_property(prefix GLOBAL PROPERTY _FIRE_PREFIX)
  get_property(directory TARGET ${arg_TARGET} PROPERTY BINARY_DIR)
  set(work_directory "${CMAKE_BINARY_DIR}/CMakeFiles/fire-${arg_NAME}-$<CONFIG>")
  set(options "--root=${CMAKE_SOURCE_DIR}" "--binary=${CMAKE_BINARY_DIR}"
              "--program=$<TARGET_FILE:${arg_TARGET}>" "--work=${work_directory}"
              "--list=${directory}/${arg_NAME}.txt")
  if(arg_FAULTS)
    get_filename_component(arg_FAULTS "${arg_FAULTS}" ABSOLUTE)
    list(APPEND options "--faults=${arg_FAULTS}")
  endif()
  foreach(option models in files)
    string(TOUPPER ${option} keyword)
    list(TRANSFORM arg_${keyword} PREPEND "--${option}=")
    list(APPEND options ${arg_${keyword}})
  endforeach()
endmacro()

# Adds the executable NAME: TARGET with faults that FIRE_FAULT=ID activates.
function(fire_instrument)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "TARGET;NAME;FAULTS" "MODELS;IN;FILES")
  _fire_prepare(fire_instrument fire)
  if(DEFINED ENV{FIRE_CC})
    # This is a campaign's mirror of the project, which is already rewritten.
    set(program "$<TARGET_FILE:${arg_TARGET}>")
    add_custom_target(${arg_NAME}-rewrite)
  else()
    set(program "${work_directory}/program")
    add_custom_target(${arg_NAME}-rewrite
      COMMAND "${prefix}/libexec/fire-cmake" instrument ${options}
      BYPRODUCTS "${program}" VERBATIM)
  endif()
  add_dependencies(${arg_NAME}-rewrite ${arg_TARGET})

  # A stub executable provides a real target for add_test and $<TARGET_FILE>.
  set(stub "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${arg_NAME}-stub.c")
  if(CMAKE_CXX_COMPILER_LOADED)
    string(APPEND stub pp)
  endif()
  file(CONFIGURE OUTPUT "${stub}" CONTENT "int main(void) { return 1; }\n")
  add_executable(${arg_NAME} "${stub}")
  add_dependencies(${arg_NAME} ${arg_NAME}-rewrite)
  set_property(TARGET ${arg_NAME} PROPERTY LINK_DEPENDS "${program}")
  add_custom_command(TARGET ${arg_NAME} POST_BUILD VERBATIM
    COMMAND "${CMAKE_COMMAND}" -E copy "${program}" "$<TARGET_FILE:${arg_NAME}>")
endfunction()

# Adds the target NAME, which builds each variant of TARGET into mutants/, and
# NAME-list, which only lists them.
function(fire_add_mutants)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "TARGET;NAME;FAULTS" "MODELS;IN;FILES")
  _fire_prepare(fire_add_mutants mutants)
  set(command "${prefix}/libexec/fire-cmake" mutants ${options})
  add_custom_target(${arg_NAME} COMMAND ${command} "--out=${directory}/mutants"
                    USES_TERMINAL VERBATIM)
  add_custom_target(${arg_NAME}-list COMMAND ${command} USES_TERMINAL VERBATIM)
  add_dependencies(${arg_NAME} ${arg_TARGET})
  add_dependencies(${arg_NAME}-list ${arg_TARGET})
endfunction()
