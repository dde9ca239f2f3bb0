pkg_check_modules(XXHash REQUIRED IMPORTED_TARGET GLOBAL libxxhash)
pkg_check_modules(RE2 REQUIRED IMPORTED_TARGET GLOBAL re2)
find_package(utf8cpp REQUIRED GLOBAL)
find_package(Boost 1.81 REQUIRED GLOBAL)
fire_add_part(support Boost::headers fmt::fmt nlohmann_json::nlohmann_json yaml-cpp
              PkgConfig::XXHash Threads::Threads)
target_link_libraries(fire-support PRIVATE utf8cpp PkgConfig::RE2)
