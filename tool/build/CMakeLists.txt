fire_add_part(build)
add_dependencies(fire-build fire-cc fire-hook fire-runtime)
