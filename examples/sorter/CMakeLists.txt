cmake_minimum_required(VERSION 4.4)
project(Sorter LANGUAGES CXX)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_STANDARD 23)
find_package(Threads REQUIRED)

add_executable(sorter Main.cpp Sorter.cpp)
target_link_libraries(sorter PRIVATE Threads::Threads)

# The target sorter-mutants builds one program per mutant into mutants/.
find_package(Fire QUIET)
if(Fire_FOUND)
  fire_add_mutants(TARGET sorter MODELS sleep bclean mono nobreak IN "Sorter::*")
endif()
