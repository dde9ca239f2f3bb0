find_package(GTest REQUIRED)

add_library(test-headers OBJECT ${PROJECT_BINARY_DIR}/Headers.cpp)
target_link_libraries(test-headers PRIVATE fmt::fmt GTest::gtest)
target_compile_options(test-headers PRIVATE -O0 ${header_options})
target_precompile_headers(test-headers PRIVATE <filesystem> <fmt/format.h> <gtest/gtest.h> <random>)

# test/unit/PART holds the unit tests of tool/PART.
file(GLOB units CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/unit unit/*)
foreach(part IN LISTS units)
  file(GLOB sources CONFIGURE_DEPENDS unit/${part}/*.cpp)
  add_executable(${part}-test ${sources})
  target_compile_options(${part}-test PRIVATE -O0 ${header_options})
  target_precompile_headers(${part}-test REUSE_FROM test-headers)
  set_target_properties(${part}-test PROPERTIES
                        RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(${part}-test PRIVATE $<LINK_LIBRARY:WHOLE_ARCHIVE,fire-${part}>
                        GTest::gtest_main fmt::fmt)
  add_test(NAME unit/${part} COMMAND ${part}-test)
endforeach()

# Each directory of test/lit is one CTest test.
find_program(FIRE_LIT lit PATHS ${FIRE_LLVM}/bin NO_DEFAULT_PATH REQUIRED)
configure_file(lit/lit.site.cfg.py.in lit/lit.site.cfg.py @ONLY)
file(GLOB suites CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} lit/*)
list(FILTER suites EXCLUDE REGEX "\\.|Inputs")
foreach(suite IN LISTS suites)
  add_test(NAME ${suite}
           COMMAND ${FIRE_LIT} -sv --no-progress-bar --show-unsupported
                   ${CMAKE_CURRENT_BINARY_DIR}/${suite})
  set_tests_properties(${suite} PROPERTIES TIMEOUT 1800)
endforeach()
