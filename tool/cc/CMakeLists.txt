# These two run once for each process of a user's build, so they load only the
# libraries that they use.
add_executable(fire-cc Main.cpp)
target_link_libraries(fire-cc PRIVATE fire-compiler)
target_link_options(fire-cc PRIVATE LINKER:--as-needed)
fire_install_program(fire-cc libexec)

add_library(fire-hook MODULE Hook.cpp)
target_include_directories(fire-hook PRIVATE ..)
target_compile_options(fire-hook PRIVATE -fno-exceptions -fno-sanitize=all)
target_link_options(fire-hook PRIVATE LINKER:--as-needed -fno-sanitize=all)

add_library(fire-redirect MODULE Redirect.c)
target_compile_definitions(fire-redirect PRIVATE _GNU_SOURCE)
target_compile_options(fire-redirect PRIVATE -fno-sanitize=all -U_FORTIFY_SOURCE)
target_link_options(fire-redirect PRIVATE -fno-sanitize=all)

install(TARGETS fire-hook fire-redirect DESTINATION lib)
