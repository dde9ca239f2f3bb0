add_executable(write-schema Main.cpp)
target_link_libraries(write-schema PRIVATE fire-faults)
target_compile_options(write-schema PRIVATE -O0)
set_target_properties(write-schema PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

set(output_directory ${PROJECT_BINARY_DIR}/share/fire/schemas)
file(MAKE_DIRECTORY ${output_directory})
foreach(name fault-file scenario)
  add_custom_command(
    OUTPUT ${output_directory}/${name}.json
    COMMAND write-schema ${CMAKE_CURRENT_SOURCE_DIR}/${name}.yaml ${output_directory}/${name}.json
    DEPENDS write-schema ${name}.yaml definitions.yaml)
  list(APPEND schemas ${output_directory}/${name}.json)
endforeach()
add_custom_target(schemas ALL DEPENDS ${schemas})
install(FILES ${schemas} DESTINATION share/fire/schemas)
