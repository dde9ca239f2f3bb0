fire_add_part(compiler)
set_source_files_properties(Toolchain.cpp PROPERTIES COMPILE_DEFINITIONS
                            FIRE_ARCHITECTURE_MACRO="__${CMAKE_SYSTEM_PROCESSOR}__")
