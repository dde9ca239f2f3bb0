find_library(clang_library clang-cpp PATHS ${FIRE_LLVM}/lib NO_DEFAULT_PATH REQUIRED NO_CACHE)
find_library(llvm_library LLVM PATHS ${FIRE_LLVM}/lib NO_DEFAULT_PATH REQUIRED NO_CACHE)
find_path(resources include/stddef.h PATHS ${FIRE_LLVM}/lib/clang/${FIRE_LLVM_VERSION}
          NO_DEFAULT_PATH REQUIRED NO_CACHE)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
file(GLOB mutants CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/mutants/*.cpp)
add_executable(fire-rewrite ${sources} ${mutants})
target_include_directories(fire-rewrite SYSTEM PRIVATE ${FIRE_LLVM}/include)
# Some of Clang's classes have other members without NDEBUG.
target_compile_definitions(fire-rewrite PRIVATE FIRE_CLANG_RESOURCES="${resources}"
                           NDEBUG)
# GCC reports false -Wnonnull errors inside Clang's headers. Clang's libraries
# dominate the run time, so more than -O1 would only slow the build.
target_compile_options(fire-rewrite PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-nonnull>
                       $<$<CONFIG:Release>:-O1>)
target_link_libraries(fire-rewrite PRIVATE fire-compiler fire-faults fire-options
                      ${clang_library} ${llvm_library})

# Clang's headers take longer than any one operator, so those compile together.
target_precompile_headers(fire-rewrite PRIVATE <clang/AST/ASTContext.h>
  <clang/AST/Attr.h> <clang/AST/ExprCXX.h> <clang/AST/StmtCXX.h>
  <clang/AST/StmtOpenMP.h> <filesystem> <fmt/core.h> <map> <set>)
set_target_properties(fire-rewrite PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
set_source_files_properties(${mutants} PROPERTIES UNITY_GROUP mutants)

fire_install_program(fire-rewrite bin)
