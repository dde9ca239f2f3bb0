// libfire-private-tmp.so. Landlock can deny writes to /tmp and /dev/shm, but
// cannot give a run its own. This library redirects each path there that does
// not exist to the directory FIRE_PRIVATE_TMP, which is emptied after each run.
#undef _FORTIFY_SOURCE
#include "abi/Interpose.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <mqueue.h>
#include <semaphore.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static char PrivateDirectory[PATH_MAX / 2];

__attribute__((constructor)) static void readPrivateDirectory(void) {
  const char *Directory = getenv("FIRE_PRIVATE_TMP");
  if (Directory)
    snprintf(PrivateDirectory, sizeof PrivateDirectory, "%s", Directory);
}

/// Returns \p Path, or its replacement in \p Buffer.
static const char *redirectPath(const char *Path, char Buffer[PATH_MAX]) {
  if (!*PrivateDirectory || !Path)
    return Path;
  const char *Name = strncmp(Path, "/tmp/", 5) == 0       ? Path + 5
                     : strncmp(Path, "/var/tmp/", 9) == 0 ? Path + 9
                     : strncmp(Path, "/dev/shm/", 9) == 0 ? Path + 9
                                                          : nullptr;
  if (!Name)
    return Path;
  int SavedErrno = errno;
  snprintf(Buffer, PATH_MAX, "%.*s", (int)(strchrnul(Name, '/') - Path), Path);
  bool IsShared = syscall(SYS_faccessat, AT_FDCWD, Buffer, F_OK) == 0;
  errno = SavedErrno;
  return !IsShared && snprintf(Buffer, PATH_MAX, "%s/%s", PrivateDirectory,
                               Name) < PATH_MAX
             ? Buffer
             : Path;
}

#define REDIRECT(Path) redirectPath(Path, (char[PATH_MAX]){})

#define CALL_NEXT(Name, ...)                                                   \
  ({                                                                           \
    static void *NextFunction;                                                 \
    ((typeof(Name) *)fireFindNextSymbol(&NextFunction, #Name))(__VA_ARGS__);   \
  })

#define INTERPOSE(Type, Name, Parameters, ...)                                 \
  FIRE_EXPORT Type Name Parameters { return CALL_NEXT(Name, __VA_ARGS__); }

#define INTERPOSE_PATH(Type, Name)                                             \
  INTERPOSE(Type, Name, (const char *Path), REDIRECT(Path))

#define INTERPOSE_PATH_AND(Type, Name, ArgumentType)                           \
  INTERPOSE(Type, Name, (const char *Path, ArgumentType Argument),             \
            REDIRECT(Path), Argument)

INTERPOSE_PATH(int, chdir)
INTERPOSE_PATH(DIR *, opendir)
INTERPOSE_PATH(int, remove)
INTERPOSE_PATH(int, rmdir)
INTERPOSE_PATH(int, unlink)
INTERPOSE_PATH_AND(int, access, int)
INTERPOSE_PATH_AND(int, chmod, mode_t)
INTERPOSE_PATH_AND(int, creat, mode_t)
INTERPOSE_PATH_AND(int, creat64, mode_t)
INTERPOSE_PATH_AND(FILE *, fopen, const char *)
INTERPOSE_PATH_AND(FILE *, fopen64, const char *)
INTERPOSE_PATH_AND(int, lstat, struct stat *)
INTERPOSE_PATH_AND(int, lstat64, struct stat64 *)
INTERPOSE_PATH_AND(int, mkdir, mode_t)
INTERPOSE_PATH_AND(int, mkfifo, mode_t)
INTERPOSE_PATH_AND(char *, realpath, char *)
INTERPOSE_PATH_AND(int, stat, struct stat *)
INTERPOSE_PATH_AND(int, stat64, struct stat64 *)
INTERPOSE_PATH_AND(int, truncate, off_t)
INTERPOSE(int, rename, (const char *Old, const char *New), REDIRECT(Old),
          REDIRECT(New))
INTERPOSE(int, unlinkat, (int Directory, const char *Path, int Flags),
          Directory, REDIRECT(Path), Flags)
INTERPOSE(int, fstatat,
          (int Directory, const char *Path, struct stat *Status, int Flags),
          Directory, REDIRECT(Path), Status, Flags)
INTERPOSE(int, statx,
          (int Directory, const char *Path, int Flags, unsigned Mask,
           struct statx *Status),
          Directory, REDIRECT(Path), Flags, Mask, Status)

#define GET_MODE(Flags)                                                        \
  ({                                                                           \
    va_list Arguments;                                                         \
    va_start(Arguments);                                                       \
    mode_t Mode = __OPEN_NEEDS_MODE(Flags) ? va_arg(Arguments, mode_t) : 0;    \
    va_end(Arguments);                                                         \
    Mode;                                                                      \
  })

INTERPOSE(int, open, (const char *Path, int Flags, ...), REDIRECT(Path), Flags,
          GET_MODE(Flags))
INTERPOSE(int, open64, (const char *Path, int Flags, ...), REDIRECT(Path),
          Flags, GET_MODE(Flags))
INTERPOSE(int, openat, (int Directory, const char *Path, int Flags, ...),
          Directory, REDIRECT(Path), Flags, GET_MODE(Flags))
INTERPOSE(int, openat64, (int Directory, const char *Path, int Flags, ...),
          Directory, REDIRECT(Path), Flags, GET_MODE(Flags))

/// Copies the generated characters in the last component of \p Redirected back
/// to \p Template.
static void updateTemplate(char *Template, const char *Redirected) {
  if (Redirected != Template) {
    const char *Name = strrchr(Redirected, '/');
    memcpy(strrchr(Template, '/'), Name, strlen(Name) + 1);
  }
}

FIRE_EXPORT int mkostemps(char *Template, int SuffixLength, int Flags) {
  char Buffer[PATH_MAX], *Path = (char *)redirectPath(Template, Buffer);
  int Descriptor = CALL_NEXT(mkostemps, Path, SuffixLength, Flags);
  updateTemplate(Template, Path);
  return Descriptor;
}

FIRE_EXPORT int mkostemp(char *Template, int Flags) {
  return mkostemps(Template, 0, Flags);
}

FIRE_EXPORT int mkstemps(char *Template, int SuffixLength) {
  return mkostemps(Template, SuffixLength, 0);
}

FIRE_EXPORT int mkstemp(char *Template) { return mkostemps(Template, 0, 0); }

FIRE_EXPORT int mkstemp64(char *Template) {
  return mkostemps(Template, 0, O_LARGEFILE);
}

FIRE_EXPORT char *mkdtemp(char *Template) {
  char Buffer[PATH_MAX], *Path = (char *)redirectPath(Template, Buffer);
  bool Succeeded = CALL_NEXT(mkdtemp, Path);
  updateTemplate(Template, Path);
  return Succeeded ? Template : nullptr;
}

FIRE_EXPORT FILE *tmpfile(void) {
  char Template[] = "/tmp/tmpfileXXXXXX";
  int Descriptor = mkstemp(Template);
  if (Descriptor < 0)
    return nullptr;
  unlink(Template);
  return fdopen(Descriptor, "w+");
}

FIRE_EXPORT FILE *tmpfile64(void) { return tmpfile(); }

// POSIX shared memory and named semaphores are files in /dev/shm.

static const char *formatObjectPath(const char *Prefix, const char *Name,
                                    char Buffer[PATH_MAX]) {
  snprintf(Buffer, PATH_MAX, "/dev/shm/%s%s", Prefix, Name + strspn(Name, "/"));
  return Buffer;
}

#define OBJECT_PATH(Prefix, Name)                                              \
  formatObjectPath(Prefix, Name, (char[PATH_MAX]){})

FIRE_EXPORT int shm_open(const char *Name, int Flags, mode_t Mode) {
  return open(OBJECT_PATH("", Name), Flags | O_NOFOLLOW | O_CLOEXEC, Mode);
}

FIRE_EXPORT int shm_unlink(const char *Name) {
  return unlink(OBJECT_PATH("", Name));
}

/// Creates a semaphore atomically, or fails with EEXIST.
static int createSemaphore(const char *Path, mode_t Mode, unsigned Value) {
  sem_t Semaphore = {};
  char Template[] = "/dev/shm/semXXXXXX";
  int Descriptor = sem_init(&Semaphore, 1, Value) == 0 ? mkstemp(Template) : -1;
  if (Descriptor < 0)
    return -1;
  bool Succeeded = write(Descriptor, &Semaphore, sizeof Semaphore) > 0 &&
                   fchmod(Descriptor, Mode) == 0 &&
                   link(REDIRECT(Template), REDIRECT(Path)) == 0;
  int SavedErrno = errno;
  unlink(Template);
  if (!Succeeded)
    close(Descriptor);
  errno = SavedErrno;
  return Succeeded ? Descriptor : -1;
}

FIRE_EXPORT sem_t *sem_open(const char *Name, int Flags, ...) {
  const char *Path = OBJECT_PATH("sem.", Name);
  int Descriptor = -1;
  if (Flags & O_CREAT) {
    va_list Arguments;
    va_start(Arguments);
    mode_t Mode = va_arg(Arguments, mode_t);
    Descriptor = createSemaphore(Path, Mode, va_arg(Arguments, unsigned));
    va_end(Arguments);
  }
  if (Descriptor < 0 &&
      (!(Flags & O_CREAT) || (errno == EEXIST && !(Flags & O_EXCL))))
    Descriptor = open(Path, O_RDWR | O_NOFOLLOW);
  if (Descriptor < 0)
    return SEM_FAILED;
  void *Semaphore = mmap(nullptr, sizeof(sem_t), PROT_READ | PROT_WRITE,
                         MAP_SHARED, Descriptor, 0);
  close(Descriptor);
  return Semaphore == MAP_FAILED ? SEM_FAILED : Semaphore;
}

FIRE_EXPORT int sem_close(sem_t *Semaphore) {
  return munmap(Semaphore, sizeof *Semaphore);
}

FIRE_EXPORT int sem_unlink(const char *Name) {
  return unlink(OBJECT_PATH("sem.", Name));
}

// Message queues have one namespace for all runs, so each name gets a prefix.

static const char *formatQueueName(const char *Name, char Buffer[PATH_MAX]) {
  if (*Name != '/' || !*PrivateDirectory)
    return Name;
  unsigned long long Hash = 0;
  for (const char *Cursor = PrivateDirectory; *Cursor; ++Cursor)
    Hash = Hash * 31 + (unsigned char)*Cursor;
  snprintf(Buffer, PATH_MAX, "/fire-%llx-%s", Hash, Name + 1);
  return Buffer;
}

static const char *formatMarkerPath(const char *QueueName,
                                    char Buffer[PATH_MAX]) {
  snprintf(Buffer, PATH_MAX, "%s/mqueue%.*s", PrivateDirectory, NAME_MAX + 1,
           QueueName);
  return Buffer;
}

FIRE_EXPORT mqd_t mq_open(const char *Name, int Flags, ...) {
  char NameBuffer[PATH_MAX], PathBuffer[PATH_MAX];
  Name = formatQueueName(Name, NameBuffer);
  if (!(Flags & O_CREAT))
    return CALL_NEXT(mq_open, Name, Flags);
  // The supervisor removes each queue that has a marker file.
  mkdir(formatMarkerPath("", PathBuffer), 0700);
  close(creat(formatMarkerPath(Name, PathBuffer), 0600));
  va_list Arguments;
  va_start(Arguments);
  mode_t Mode = va_arg(Arguments, mode_t);
  struct mq_attr *Attributes = va_arg(Arguments, struct mq_attr *);
  va_end(Arguments);
  return CALL_NEXT(mq_open, Name, Flags, Mode, Attributes);
}

INTERPOSE(int, mq_unlink, (const char *Name),
          formatQueueName(Name, (char[PATH_MAX]){}))
