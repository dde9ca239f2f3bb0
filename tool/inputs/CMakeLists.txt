fire_add_part(inputs)
add_dependencies(fire-inputs fire-traced)

add_executable(fire-traced Launcher.c)
target_include_directories(fire-traced PRIVATE ..)
target_compile_definitions(fire-traced PRIVATE _GNU_SOURCE)
target_compile_options(fire-traced PRIVATE -fno-sanitize=all)
target_link_options(fire-traced PRIVATE -fno-sanitize=all)
fire_install_program(fire-traced libexec)
