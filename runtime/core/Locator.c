// Finds the control file of the campaign that started this process.
#include "core/Runtime.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

/// Reads the NUL-terminated arguments of \p ProcessId. Returns their size.
static size_t readArguments(pid_t ProcessId, char *Buffer, size_t Capacity) {
  char Path[32];
  snprintf(Path, sizeof Path, "/proc/%d/cmdline", ProcessId);
  int File = open(Path, O_RDONLY | O_CLOEXEC);
  if (File < 0)
    return 0;
  ssize_t Size = read(File, Buffer, Capacity);
  close(File);
  return Size > 0 ? (size_t)Size : 0;
}

const char *fireFindControlPath(void) {
  const char *Path = getenv("FIRE_CONTROL");
  if (Path && *Path)
    return Path;
  static char Arguments[PATH_MAX + 64];
  struct rlimit Limit;
  if (getrlimit(RLIMIT_LOCKS, &Limit) != 0 ||
      Limit.rlim_cur >> 32 != FireLocatorBase >> 32)
    return nullptr;
  size_t Size = readArguments((pid_t)(Limit.rlim_cur - FireLocatorBase),
                              Arguments, sizeof Arguments - 1);
  Path = Size ? memrchr(Arguments, 0, Size - 1) : nullptr;
  return Path && Path[1] == '/' ? Path + 1 : nullptr;
}

bool fireIsListingTests(void) {
  static const char *const Options[] = {"--gtest_list_tests", "--list-test",
                                        "--list_content"};
  char Arguments[PATH_MAX];
  size_t Size = readArguments(getpid(), Arguments, sizeof Arguments);
  for (size_t Index = 0; Index < sizeof Options / sizeof *Options; ++Index)
    if (memmem(Arguments, Size, Options[Index], strlen(Options[Index])))
      return true;
  return false;
}
