cmake_minimum_required(VERSION 3.21)
project(Till CXX)
find_package(Fire REQUIRED)
add_compile_options(-Wall -Wextra -Werror)

add_custom_command(OUTPUT fee.h COMMAND echo "enum { Fee = 5 };" > fee.h VERBATIM)
add_library(total STATIC total.cpp fee.h)
target_include_directories(total PRIVATE ${PROJECT_BINARY_DIR})
add_library(discount SHARED discount.cpp)
set_target_properties(discount PROPERTIES VERSION 1.2 SOVERSION 1)

add_executable(till main.cpp)
fire_add_mutants(TARGET till MODELS arithmetic IN "Till::*")
fire_instrument(TARGET till NAME till-fire FAULTS fire.yaml)
# Settings that come later count too.
target_link_libraries(till PRIVATE total discount)
target_compile_definitions(till PRIVATE "LABEL=\"sums: \"")
target_precompile_headers(till PRIVATE till.h)

enable_testing()
add_test(NAME dormant COMMAND till-fire)
