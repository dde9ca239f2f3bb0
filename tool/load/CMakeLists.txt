find_package(OpenSSL REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(Hiredis REQUIRED IMPORTED_TARGET GLOBAL hiredis)
fire_add_part(load)
target_link_libraries(fire-load PRIVATE OpenSSL::SSL ZLIB::ZLIB
                      PkgConfig::Hiredis PkgConfig::RE2)
target_precompile_headers(fire-load PRIVATE <algorithm> <chrono> <cmath> <deque>
                          <filesystem> <functional> <map> <memory> <fmt/core.h>)
