cmake_minimum_required(VERSION 4.4)
project(Person LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 23)

add_executable(person Person.cpp)
