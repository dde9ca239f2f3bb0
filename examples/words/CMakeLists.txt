cmake_minimum_required(VERSION 4.4)
project(Words LANGUAGES C)

set(CMAKE_C_STANDARD 23)

add_library(tally Tally.c)
target_include_directories(tally PUBLIC .)
add_executable(words Main.c)
target_link_libraries(words PRIVATE tally)

enable_testing()
add_executable(tally-test tests/TallyTest.c)
target_link_libraries(tally-test PRIVATE tally)
add_test(NAME tally COMMAND tally-test)
