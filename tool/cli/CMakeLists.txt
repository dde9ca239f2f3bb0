file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(fire ${sources})
get_property(parts GLOBAL PROPERTY FIRE_PARTS)
target_link_libraries(fire PRIVATE "$<LINK_LIBRARY:WHOLE_ARCHIVE,${parts}>")
fire_reuse_headers(fire)
fire_install_program(fire bin)

set(share ${PROJECT_BINARY_DIR}/share)
add_custom_command(
  OUTPUT ${share}/man/man1/fire.1
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${share}/man
  COMMAND fire-rewrite --write-man-pages ${share}/man/man1
  COMMAND fire --write-man-pages ${share}/man/man1
  DEPENDS fire fire-rewrite)
add_custom_target(man-pages ALL DEPENDS ${share}/man/man1/fire.1)

# Bash and fish look for a file with the program's name.
foreach(program fire fire-rewrite)
  configure_file(completion/fire.bash ${share}/bash-completion/completions/${program} COPYONLY)
  configure_file(completion/fire.fish ${share}/fish/vendor_completions.d/${program}.fish COPYONLY)
endforeach()
configure_file(completion/fire.zsh ${share}/zsh/vendor-completions/_fire COPYONLY)
install(DIRECTORY ${share}/man ${share}/bash-completion ${share}/fish ${share}/zsh
        DESTINATION share)
