# Lets `cpack` in the build directory create a Debian package.
install(DIRECTORY docs/ DESTINATION share/doc/fire OPTIONAL)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME fire)
set(CPACK_PACKAGE_CONTACT "The FIRE project")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# No library shows the need for Clang's own headers, or for the build tools.
set(CPACK_DEBIAN_PACKAGE_DEPENDS
    "libclang-common-${FIRE_LLVM_VERSION}-dev, g++ | c++-compiler, cmake, make, ninja-build")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "git, pkg-config")
include(CPack)
