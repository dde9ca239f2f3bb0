fire_add_part(report)
target_link_libraries(fire-report PRIVATE utf8cpp)
set_source_files_properties(Sarif.cpp Stryker.cpp PROPERTIES
                            COMPILE_DEFINITIONS FIRE_VERSION="${PROJECT_VERSION}")
target_sources(fire-report PRIVATE html/Assets.c)
