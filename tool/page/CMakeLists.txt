find_path(FIRE_CHART_JS_DIRECTORY chart.min.js PATHS /usr/share/javascript/chart.js REQUIRED)
find_package(OpenSSL REQUIRED)
find_package(ZLIB REQUIRED)
fire_add_part(page)
target_link_libraries(fire-page PRIVATE OpenSSL::Crypto ZLIB::ZLIB)
target_sources(fire-page PRIVATE Assets.c)
set_source_files_properties(Assets.c PROPERTIES COMPILE_OPTIONS
                            --embed-dir=${FIRE_CHART_JS_DIRECTORY})
