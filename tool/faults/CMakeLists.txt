# `fire` cannot link the mutants, which need Clang, so the build extracts their
# descriptions from their source files.
file(GLOB mutants CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/mutants/*.cpp)
set(descriptions ${CMAKE_CURRENT_BINARY_DIR}/Mutants.inc)
add_custom_command(
  OUTPUT ${descriptions}
  COMMAND ${CMAKE_COMMAND} "-DFILES=${mutants}" -DOUTPUT=${descriptions}
          -P ${CMAKE_CURRENT_SOURCE_DIR}/DescribeMutants.cmake
  DEPENDS ${mutants} DescribeMutants.cmake
  VERBATIM)

fire_add_part(faults)
target_sources(fire-faults PRIVATE ${descriptions})
# The linker would drop the unreferenced models from an archive.
target_link_libraries(fire-faults PUBLIC $<TARGET_OBJECTS:fire-models>)
add_dependencies(fire-faults fire-models)
target_include_directories(fire-faults PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
