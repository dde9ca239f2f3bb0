// The fork server: suspends a program and forks it for each experiment. It
// forks just before main, which skips loading and initialisation, or at the hit
// where a transient fault is injected, which skips execution up to that hit.
#include "forkserver/Server.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { RequestBufferSize = 64 << 20, StackFillSize = 32 << 10 };

unsigned FireServerFlags;

static int (*ProgramMain)(int, char **, char **);
static pid_t ServerProcessId;
static char *ArgumentBuffer; ///< The arguments of a request.

void *fireReserveMemory(size_t Size) {
  void *Memory = mmap(nullptr, Size, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (Memory == MAP_FAILED)
    abort();
  return Memory;
}

size_t fireReadFile(const char *Path, char *Buffer, size_t Capacity) {
  int Descriptor = open(Path, O_RDONLY);
  size_t BytesRead = 0;
  for (ssize_t Size;
       (Size = read(Descriptor, Buffer + BytesRead, Capacity - BytesRead)) > 0;)
    BytesRead += Size;
  close(Descriptor);
  return BytesRead;
}

pid_t fireGetProcessId(void) { return (pid_t)syscall(SYS_getpid); }

__attribute__((noinline)) static void fillStack(void) {
  char StackBuffer[StackFillSize];
  memset(StackBuffer, FireFillByte, sizeof StackBuffer);
  __asm__ volatile("" : : "r"(StackBuffer) : "memory");
}

void fireFillStack(void) {
  if (FireServerFlags & FireFillStack)
    fillStack();
}

static bool receiveRequest(struct FireRequest *Request, int Streams[2]) {
  char ControlBuffer[CMSG_SPACE(2 * sizeof(int))] __attribute__((aligned(8)));
  struct iovec IoVector = {Request, sizeof *Request};
  struct msghdr Message = {.msg_iov = &IoVector,
                           .msg_iovlen = 1,
                           .msg_control = ControlBuffer,
                           .msg_controllen = sizeof ControlBuffer};
  if (recvmsg(FireServerDescriptor, &Message, MSG_WAITALL) != sizeof *Request ||
      !CMSG_FIRSTHDR(&Message) ||
      Request->ArgumentBytes > RequestBufferSize / 16)
    return false;
  memcpy(Streams, CMSG_DATA(CMSG_FIRSTHDR(&Message)), 2 * sizeof(int));
  return recv(FireServerDescriptor, ArgumentBuffer, Request->ArgumentBytes,
              MSG_WAITALL) == (ssize_t)Request->ArgumentBytes;
}

/// Returns in a child, or in the server if the request is to advance to a later
/// hit.
static struct FireRequest serveRequests(bool IsInMain) {
  if (!ArgumentBuffer)
    ArgumentBuffer = fireReserveMemory(RequestBufferSize);
  if (!fireTakeSnapshot(IsInMain) || write(FireServerDescriptor, "", 1) != 1)
    _exit(0);
  struct FireRequest Request;
  for (int Streams[2]; receiveRequest(&Request, Streams);) {
    // Unlike fork(), _Fork() does not run the program's atfork handlers.
    pid_t Child = Request.Flags & FireServeAtInjection ? 0 : _Fork();
    if (Child == 0) {
      // If the server dies, `fire` retries in a new process.
      if (!fireRestoreSnapshot(Streams)) {
        kill(ServerProcessId, SIGKILL);
        _exit(1);
      }
      if (fireGetProcessId() != ServerProcessId) {
        close(FireServerDescriptor);
        setpgid(0, 0);
      }
      FireServerFlags = Request.Flags;
      return Request;
    }
    close(Streams[0]);
    close(Streams[1]);
    struct FireReply Reply = {.Status = -1};
    while (Child > 0 && wait4(Child, &Reply.Status, 0, &Reply.Usage) < 0 &&
           errno == EINTR) {
    }
    if (write(FireServerDescriptor, &Reply, sizeof Reply) != sizeof Reply)
      break;
  }
  _exit(0);
}

static void serveBeforeMain(int *Argc, char ***Argv) {
  struct FireRequest Request = serveRequests(false);
  *Argc = (int)Request.ArgumentCount;
  *Argv = (char **)(ArgumentBuffer + (Request.ArgumentBytes | 15) + 1);
  for (int I = 0; I < *Argc; ++I, ArgumentBuffer += strlen(ArgumentBuffer) + 1)
    (*Argv)[I] = ArgumentBuffer;
  if (__fire_rearm)
    __fire_rearm();
}

/// Serves requests far below the program's frames, to preserve its stack.
__attribute__((noinline)) static void serveBelowStackGap(void) {
  char StackGap[4 * StackFillSize];
  struct FireRequest (*volatile ServeFunction)(bool) = serveRequests;
  ServeFunction(true);
  __asm__ volatile("" : : "r"(StackGap) : "memory");
}

static void serveAtInjection(void) {
  int SavedErrno = errno;
  if ((FireServerFlags & FireServeAtInjection) &&
      fireGetProcessId() == ServerProcessId)
    serveBelowStackGap();
  errno = SavedErrno;
}

/// Edits environ directly, because a program may define its own unsetenv.
static void removeEnvironmentVariable(const char *Prefix) {
  char **Destination = environ;
  for (char **Entry = environ; *Entry; ++Entry)
    if (strncmp(*Entry, Prefix, strlen(Prefix)) != 0)
      *Destination++ = *Entry;
  *Destination = nullptr;
}

/// Removes the library's settings from the environment, so that child programs
/// do not load it.
__attribute__((constructor)) static void consumeEnvironmentSettings(void) {
  const char *Flags = getenv(FIRE_SERVER_VARIABLE);
  char *PreloadList = getenv("LD_PRELOAD");
  if (!Flags || !PreloadList)
    return;
  FireServerFlags = (unsigned)strtoul(Flags, nullptr, 10);
  ServerProcessId = fireGetProcessId();
  close(FireLibraryDescriptor);
  fcntl(FireServerDescriptor, F_SETFD, FD_CLOEXEC);
  char *LastSeparator = strrchr(PreloadList, ':');
  if (LastSeparator)
    *LastSeparator = 0;
  else
    removeEnvironmentVariable("LD_PRELOAD=");
  removeEnvironmentVariable(FIRE_SERVER_VARIABLE "=");
  if (FireServerFlags & FireAddedBindNow)
    removeEnvironmentVariable("LD_BIND_NOW=");
}

static int wrapMain(int Argc, char **Argv, char **Environment) {
  int SavedErrno = errno;
  if (FireServerFlags & FireTrackGlobals)
    fireFindGlobals();
  if (FireServerFlags & FireServeBeforeMain)
    serveBeforeMain(&Argc, &Argv);
  if ((FireServerFlags & FireServeAtInjection) && &__fire_before_transient)
    __fire_before_transient = serveAtInjection;
  fireEnterMain();
  fireFillStack();
  errno = SavedErrno;
  int Status = ProgramMain(Argc, Argv, Environment);
  fireLeaveMain();
  return Status;
}

FIRE_EXPORT int __libc_start_main(int (*Main)(int, char **, char **), int Argc,
                                  char **Argv, void (*Init)(void),
                                  void (*Fini)(void), void (*LoaderFini)(void),
                                  void *StackEnd) {
  __typeof__(__libc_start_main) *NextFunction =
      dlsym(RTLD_NEXT, "__libc_start_main");
  ProgramMain = Main;
  return NextFunction(wrapMain, Argc, Argv, Init, Fini, LoaderFini, StackEnd);
}
