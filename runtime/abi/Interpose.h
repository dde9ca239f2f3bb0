// For the libraries that `fire` preloads into a program.
#pragma once

#include <dlfcn.h>

#define FIRE_EXPORT __attribute__((visibility("default")))

/// Returns the definition of \p Name that the calling library interposes.
static inline void *fireFindNextSymbol(void **CachedAddress, const char *Name) {
  if (!*CachedAddress)
    *CachedAddress = dlsym(RTLD_NEXT, Name);
  return *CachedAddress;
}
