fire_add_part(monitor ${CMAKE_DL_LIBS})

add_executable(fire-keeper Subreaper.c)
set_target_properties(fire-keeper PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec)
target_include_directories(fire-keeper PRIVATE ..)
target_compile_definitions(fire-keeper PRIVATE _GNU_SOURCE)
# The command is forked from fire-keeper, and would inherit a sanitizer's RSS.
target_compile_options(fire-keeper PRIVATE -fno-sanitize=all)
target_link_options(fire-keeper PRIVATE -fno-sanitize=all)
add_dependencies(fire-monitor fire-keeper)
install(TARGETS fire-keeper DESTINATION libexec)

if(FIRE_TESTS)
  add_executable(sample-cost EXCLUDE_FROM_ALL
                 ${PROJECT_SOURCE_DIR}/test/bench/SampleCost.cpp)
  target_link_libraries(sample-cost PRIVATE fire-monitor)
endif()
