find_package(LibArchive REQUIRED)
find_package(ZLIB REQUIRED)
fire_add_part(detect LibArchive::LibArchive ZLIB::ZLIB)
