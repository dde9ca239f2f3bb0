fire_add_part(options)
target_link_libraries(fire-options PRIVATE CLI11::CLI11)
set_source_files_properties(Command.cpp ManPages.cpp PROPERTIES
                            COMPILE_DEFINITIONS FIRE_VERSION="${PROJECT_VERSION}")
