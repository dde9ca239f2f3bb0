# Checks the compilers, and locates the LLVM that scripts/llvm-version names.
file(STRINGS ${CMAKE_CURRENT_LIST_DIR}/llvm-version FIRE_LLVM_VERSION)
set(FIRE_LLVM /usr/lib/llvm-${FIRE_LLVM_VERSION} CACHE PATH
    "The installation directory of LLVM ${FIRE_LLVM_VERSION}")

foreach(language C CXX)
  set(compiler CMAKE_${language}_COMPILER)
  execute_process(
    COMMAND ${CMAKE_CURRENT_LIST_DIR}/check-compiler ${language}
            "${${compiler}} ${${compiler}_ARG1} ${CMAKE_${language}_FLAGS}"
    RESULT_VARIABLE status ERROR_VARIABLE cause ERROR_STRIP_TRAILING_WHITESPACE)
  if(NOT status EQUAL 0)
    message(FATAL_ERROR "${cause} Run scripts/setup for instructions.")
  endif()
endforeach()

# The system's C++ runtime may be older than the compiler's, so FIRE installs a
# copy. It stays out of lib/, which is on the library path of users' programs.
set(runtime_directory ${PROJECT_BINARY_DIR}/lib/fire)
file(MAKE_DIRECTORY ${runtime_directory})
separate_arguments(flags UNIX_COMMAND "${CMAKE_CXX_COMPILER_ARG1} ${CMAKE_CXX_FLAGS}")
foreach(library libstdc++.so.6 libgcc_s.so.1)
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} ${flags} -print-file-name=${library}
                  OUTPUT_VARIABLE path OUTPUT_STRIP_TRAILING_WHITESPACE)
  configure_file(${path} ${runtime_directory}/${library} COPYONLY)
endforeach()
install(DIRECTORY ${runtime_directory} DESTINATION lib)
# Unlike RUNPATH, RPATH takes precedence over a project's LD_LIBRARY_PATH.
string(APPEND CMAKE_EXE_LINKER_FLAGS " -Wl,--disable-new-dtags")
set(CMAKE_BUILD_RPATH ${runtime_directory})

# Installs the C++ program TARGET in DIRECTORY, next to lib/.
function(fire_install_program target directory)
  set_target_properties(${target} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${directory}
    INSTALL_RPATH "$ORIGIN/../lib/fire" INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS ${target} DESTINATION ${directory})
endfunction()
