file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(fire-cmake ${sources})
target_link_libraries(fire-cmake PRIVATE fire-build fire-options)
fire_install_program(fire-cmake libexec)

include(CMakePackageConfigHelpers)
set(package ${PROJECT_BINARY_DIR}/lib/cmake/Fire)
configure_file(FireConfig.cmake ${package}/FireConfig.cmake COPYONLY)
write_basic_package_version_file(${package}/FireConfigVersion.cmake
                                 COMPATIBILITY SameMinorVersion)

install(DIRECTORY ${package} DESTINATION lib/cmake)
