cmake_minimum_required(VERSION 4.4)
project(Shop CXX)

set(CMAKE_CXX_STANDARD 23)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(Libraries REQUIRED IMPORTED_TARGET cpp-httplib libpq sqlite3)

add_executable(shop Catalogue.cpp Main.cpp Pages.cpp Postgres.cpp Sqlite.cpp)
target_link_libraries(shop PRIVATE PkgConfig::Libraries Threads::Threads)
