// The entry point and helpers of the fuzzers. Each defines fuzzInput(), which
// may throw only Error: any other exception would reach the user with no file
// name or cause.
#pragma once

#include "support/Error.h"
#include "support/Files.h"

#include <cstdint>
#include <cstdlib>

namespace fire {

void fuzzInput(std::string_view Input);

/// Writes \p Input to the file \p Name in the current directory.
inline fs::path writeInputFile(const char *Name, std::string_view Input) {
  writeFile(Name, Input);
  return Name;
}

/// Aborts if \p Condition, an invariant of every accepted input, is false.
inline void assertInvariant(bool Condition) {
  if (!Condition)
    std::abort();
}

} // namespace fire

// NOLINTNEXTLINE(misc-definitions-in-headers): each fuzzer is one file.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Bytes, size_t Size) {
  try {
    fire::fuzzInput({reinterpret_cast<const char *>(Bytes), Size});
  } catch (const fire::Error &) { // NOLINT(bugprone-empty-catch)
  }
  return 0;
}
