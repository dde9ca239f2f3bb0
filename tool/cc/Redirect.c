// Preloaded into a compiler that a test runs. The mirror then shows the
// original sources, so this library opens the rewritten text in their place. It
// follows the layout of tool/mirror/OriginalView.cpp.
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/// Returns false if the path does not fit in PATH_MAX bytes.
static bool joinPath(char *Path, const char *Mirror, const char *Directory,
                     const char *Name) {
  return snprintf(Path, PATH_MAX, "%s/%s%s", Mirror, Directory, Name) <
         PATH_MAX;
}

static bool haveEqualContents(const char *FirstPath, const char *SecondPath) {
  FILE *FirstFile = fopen(FirstPath, "re");
  if (!FirstFile)
    return false;
  FILE *SecondFile = fopen(SecondPath, "re");
  bool AreEqual = SecondFile;
  for (int Byte = 0; AreEqual && Byte != EOF;) {
    Byte = getc(FirstFile);
    AreEqual = Byte == getc(SecondFile);
  }
  fclose(FirstFile);
  if (SecondFile)
    fclose(SecondFile);
  return AreEqual;
}

/// Writes to \p Buffer the path of the rewritten text of \p Path, which is a
/// source in \p Mirror or a copy of one. Returns false if it has none.
static bool findRewrittenPath(const char *Mirror, const char *Path,
                              char *Buffer) {
  char RealPath[PATH_MAX], Name[PATH_MAX] = "";
  if (!realpath(Path, RealPath) ||
      !joinPath(Buffer, Mirror, ".fire-tree/rewritten-names",
                strrchr(RealPath, '/')) ||
      readlink(Buffer, Name, sizeof Name - 1) <= 0)
    return false;
  size_t Length = strlen(Mirror);
  if (strncmp(RealPath, Mirror, Length) == 0 &&
      joinPath(Buffer, Mirror, ".fire-tree/rewritten", RealPath + Length) &&
      access(Buffer, F_OK) == 0)
    return true;
  return joinPath(Buffer, Mirror, "", Name) &&
         haveEqualContents(RealPath, Buffer) &&
         joinPath(Buffer, Mirror, ".fire-tree/rewritten/", Name);
}

static const char *redirectPath(const char *Path, char *Buffer) {
  int SavedErrno = errno;
  const char *Mirror = getenv("FIRE_CC_MIRROR");
  bool IsRewritten = Mirror && findRewrittenPath(Mirror, Path, Buffer);
  errno = SavedErrno;
  return IsRewritten ? Buffer : Path;
}

int open(const char *Path, int Flags, ...) {
  va_list Arguments;
  va_start(Arguments, Flags);
  bool HasMode = (Flags & O_CREAT) || (Flags & O_TMPFILE) == O_TMPFILE;
  mode_t Mode = HasMode ? va_arg(Arguments, mode_t) : 0;
  va_end(Arguments);
  char Buffer[PATH_MAX];
  if ((Flags & O_ACCMODE) == O_RDONLY)
    Path = redirectPath(Path, Buffer);
  return openat(AT_FDCWD, Path, Flags, Mode);
}

/// Clang reads as many bytes as stat reports.
int stat(const char *Path, struct stat *Status) {
  char Buffer[PATH_MAX];
  return fstatat(AT_FDCWD, redirectPath(Path, Buffer), Status, 0);
}

// A program built against glibc before 2.33 calls this in place of stat.
// NOLINTNEXTLINE(bugprone-reserved-identifier)
int __xstat(int, const char *Path, struct stat *Status) {
  return stat(Path, Status);
}

[[gnu::alias("open")]] int open64(const char *, int, ...);
// NOLINTNEXTLINE(bugprone-reserved-identifier)
[[gnu::alias("__xstat")]] int __xstat64(int, const char *, struct stat *);

int stat64(const char *Path, struct stat64 *Status) {
  return stat(Path, (struct stat *)Status);
}
