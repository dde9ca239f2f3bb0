cmake_minimum_required(VERSION 4.4)
project(Fluid LANGUAGES CXX)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_STANDARD 23)
find_package(OpenMP REQUIRED)

add_executable(fluid Main.cpp Fluid.cpp)
target_link_libraries(fluid PRIVATE OpenMP::OpenMP_CXX)
