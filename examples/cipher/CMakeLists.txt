cmake_minimum_required(VERSION 4.4)
project(Cipher LANGUAGES C)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_C_STANDARD 23)
find_package(OpenSSL REQUIRED)
find_package(Threads REQUIRED)

add_executable(cipher cipher.c)
target_link_libraries(cipher PRIVATE OpenSSL::Crypto Threads::Threads)

# Files for the workloads to encrypt. They are sparse, so they take no space.
add_custom_command(TARGET cipher POST_BUILD
                   COMMAND truncate --size 32M small.bin
                   COMMAND truncate --size 96M large.bin)
