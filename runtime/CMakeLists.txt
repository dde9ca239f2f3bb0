file(GLOB models CONFIGURE_DEPENDS core/Model.c ${PROJECT_SOURCE_DIR}/fault-models/*.c)
file(GLOB sources CONFIGURE_DEPENDS core/*.c)
list(REMOVE_ITEM sources ${models})

# The tool's executables also link the models, to read their descriptions.
add_library(fire-models OBJECT ${models})
add_library(fire-probes OBJECT ${sources})
foreach(objects fire-models fire-probes)
  target_include_directories(${objects} PUBLIC . PRIVATE include)
  target_compile_definitions(${objects} PRIVATE _GNU_SOURCE)
  # User programs link these objects, and may lack FIRE's sanitizer runtime.
  target_compile_options(${objects} PRIVATE -fno-sanitize=all)
  set_target_properties(${objects} PROPERTIES POSITION_INDEPENDENT_CODE ON
                        C_VISIBILITY_PRESET hidden)
endforeach()

add_library(fire-runtime SHARED)
target_link_libraries(fire-runtime PRIVATE fire-models fire-probes)
target_include_directories(fire-runtime INTERFACE . include)
# nodelete preserves the fault state when a plug-in is unloaded.
target_link_options(fire-runtime PRIVATE -fno-sanitize=all LINKER:-z,nodelete,-z,now)

# One merged object: the linker would drop unreferenced models from an archive.
set(archive ${PROJECT_BINARY_DIR}/lib/libfire-runtime.a)
add_custom_command(
  OUTPUT ${archive}
  COMMAND ${CMAKE_LINKER} -r -o merged.o $<TARGET_OBJECTS:fire-models>
          $<TARGET_OBJECTS:fire-probes>
  COMMAND ${CMAKE_OBJCOPY} --localize-hidden merged.o
  COMMAND ${CMAKE_COMMAND} -E rm -f ${archive}
  COMMAND ${CMAKE_AR} rcs ${archive} merged.o
  DEPENDS fire-models fire-probes $<TARGET_OBJECTS:fire-models>
          $<TARGET_OBJECTS:fire-probes>
  COMMAND_EXPAND_LISTS VERBATIM)
add_custom_target(fire-runtime-static ALL DEPENDS ${archive})

file(GLOB headers CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} include/fire/*)
foreach(header IN LISTS headers)
  configure_file(${header} ${PROJECT_BINARY_DIR}/${header} COPYONLY)
endforeach()
set(pc ${PROJECT_BINARY_DIR}/lib/pkgconfig/fire-runtime.pc)
configure_file(fire-runtime.pc.in ${pc} @ONLY)

install(TARGETS fire-runtime DESTINATION lib)
install(FILES ${archive} DESTINATION lib)
install(FILES ${pc} DESTINATION lib/pkgconfig)
install(DIRECTORY include/ DESTINATION include)

# Builds the library `name`, which `fire` preloads into programs, from `directory`.
function(add_preloaded_library name directory)
  file(GLOB sources CONFIGURE_DEPENDS ${directory}/*.c)
  add_library(${name} MODULE ${sources})
  target_include_directories(${name} PRIVATE .)
  target_compile_definitions(${name} PRIVATE _GNU_SOURCE)
  target_compile_options(${name} PRIVATE -fno-sanitize=all)
  target_link_options(${name} PRIVATE -fno-sanitize=all LINKER:-z,now)
  install(TARGETS ${name} DESTINATION lib)
endfunction()

add_preloaded_library(fire-counter counter)
add_preloaded_library(fire-forkserver forkserver)
add_preloaded_library(fire-private-tmp privatetmp)
set_target_properties(fire-forkserver fire-private-tmp PROPERTIES C_VISIBILITY_PRESET hidden)
# -fno-builtin keeps loops from becoming calls, which a sanitizer would intercept.
target_compile_options(fire-forkserver PRIVATE -ftree-vectorize -fno-builtin)
target_link_libraries(fire-forkserver PRIVATE m)
# Callers do pass null to functions that libc declares nonnull.
target_compile_options(fire-private-tmp PRIVATE -fno-delete-null-pointer-checks)
