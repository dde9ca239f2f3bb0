# Each file here is one fuzzer, and links only the library under test.
set(names FaultFile Patch Profile Reply Scenario Trace)
set(parts config faults monitor load load load)
foreach(name part IN ZIP_LISTS names parts)
  if(FIRE_FUZZ)
    add_executable(fuzz-${name} ${name}.cpp)
    target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
  else()
    # So that the linter has its flags.
    add_library(fuzz-${name} OBJECT EXCLUDE_FROM_ALL ${name}.cpp)
  endif()
  target_link_libraries(fuzz-${name} PRIVATE $<LINK_LIBRARY:WHOLE_ARCHIVE,fire-${part}>)
endforeach()
