cmake_minimum_required(VERSION 4.4)
project(Bank LANGUAGES CXX)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_STANDARD 23)

add_executable(bank Main.cpp Bank.cpp)
