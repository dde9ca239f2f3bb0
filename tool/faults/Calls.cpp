#include "faults/Calls.h"

#include "support/Text.h"

#include <cstring>
#include <ranges>

namespace fire {
namespace {

using enum CallInfo::ErrorReporting;
using enum CallInfo::StreamFailure;
constexpr int NoArgument = CallInfo::NoArgument;

/// Calls with the same failure behaviour. The errors are those that a correct
/// program can receive, according to the calls' manual pages or the pages that
/// those refer to.
struct CallFamily {
  const char *Group, *Names;
  long Result;
  const char *Errors;
  CallInfo::ErrorReporting ErrorConvention = SetsErrno;
  int StreamArgument = NoArgument, CountArgument = NoArgument;
  bool RunsOnFailure = false;
  CallInfo::StreamFailure StreamEffect = SetsError;
};

// clang-format off
constexpr CallFamily CallFamilies[] = {
  {"memory", "malloc calloc realloc reallocarray aligned_alloc memalign valloc", 0, "ENOMEM"},
  {"memory", "strdup strndup wcsdup", 0, "ENOMEM"},
  {"memory", "posix_memalign", 0, "ENOMEM", ReturnsErrorNumber},
  {"memory", "asprintf vasprintf", -1, "ENOMEM"},
  {"memory", "new", 0, "ENOMEM", Throws},
  {"memory", "mmap mmap64 mremap mlock", -1, "ENOMEM EAGAIN"},
  {"memory", "munmap mprotect madvise", -1, "ENOMEM"},

  {"stdio", "fopen fopen64", 0, "EMFILE EACCES ENOENT ENOSPC ENOMEM"},
  {"stdio", "freopen", 0, "EMFILE EACCES ENOENT ENOSPC ENOMEM", SetsErrno, 2, NoArgument, false, Closes},
  {"stdio", "fdopen fmemopen open_memstream popen", 0, "ENOMEM"},
  {"stdio", "tmpfile", 0, "ENOSPC EMFILE EACCES"},
  {"stdio", "fclose", -1, "ENOSPC EIO EDQUOT", SetsErrno, 0, NoArgument, true, DiscardsOutput},
  {"stdio", "fflush fprintf vfprintf", -1, "ENOSPC EIO", SetsErrno, 0, NoArgument, false, DiscardsOutput},
  {"stdio", "fputs fputc putc", -1, "ENOSPC EIO", SetsErrno, 1, NoArgument, false, DiscardsOutput},
  {"stdio", "printf vprintf puts putchar", -1, "ENOSPC EIO", SetsErrno, CallInfo::StandardOutput, NoArgument, false, DiscardsOutput},
  {"stdio", "fwrite fwrite_unlocked", 0, "ENOSPC EIO", SetsErrno, 3, 2, false, DiscardsOutput},
  {"stdio", "fread fread_unlocked", 0, "EIO", SetsErrno, 3, 2},
  {"stdio", "fgets", 0, "EIO", SetsErrno, 2},
  {"stdio", "fgetc getc fscanf", -1, "EIO", SetsErrno, 0},
  {"stdio", "getline", -1, "ENOMEM EIO", SetsErrno, 2},
  {"stdio", "getdelim", -1, "ENOMEM EIO", SetsErrno, 3},
  {"stdio", "fseek fseeko ftell ftello", -1, "ESPIPE"},

  {"files", "open open64 openat creat", -1, "EMFILE EACCES ENOENT ENOSPC EINTR"},
  {"files", "mkstemp mkostemp", -1, "ENOSPC EMFILE EACCES"},
  {"files", "close", -1, "EIO ENOSPC EINTR", SetsErrno, NoArgument, NoArgument, true},
  {"files", "read pread pread64", -1, "EIO EINTR", SetsErrno, NoArgument, 2},
  {"files", "write pwrite pwrite64", -1, "ENOSPC EIO EINTR EDQUOT", SetsErrno, NoArgument, 2},
  {"files", "readv preadv", -1, "EIO EINTR"},
  {"files", "writev pwritev", -1, "ENOSPC EIO EINTR"},
  {"files", "fsync fdatasync", -1, "EIO ENOSPC EDQUOT"},
  {"files", "msync", -1, "ENOMEM EBUSY"},
  {"files", "ftruncate truncate", -1, "EIO EFBIG EINTR"},
  {"files", "fallocate", -1, "ENOSPC EIO EFBIG"},
  {"files", "posix_fallocate", 0, "ENOSPC EFBIG", ReturnsErrorNumber},
  {"files", "sendfile copy_file_range", -1, "EIO ENOMEM"},
  {"files", "lseek", -1, "ESPIPE EOVERFLOW"},
  {"files", "stat lstat fstatat access", -1, "EACCES ENOENT ENOMEM"},
  {"files", "fstat", -1, "ENOMEM EOVERFLOW"},
  {"files", "mkdir link symlink rename", -1, "ENOSPC EACCES EROFS EDQUOT"},
  {"files", "unlink rmdir remove", -1, "EACCES EBUSY EROFS"},
  {"files", "chmod fchmod chown fchown", -1, "EPERM EROFS EIO"},
  {"files", "chdir readlink", -1, "EACCES ENOENT EIO"},
  {"files", "opendir", 0, "EMFILE EACCES ENOENT ENOMEM"},
  {"files", "realpath getcwd", 0, "ENOMEM EACCES ENOENT"},
  {"files", "dup dup2 dup3", -1, "EMFILE"},
  {"files", "pipe pipe2", -1, "EMFILE ENFILE"},
  {"files", "fcntl flock", -1, "ENOLCK EINTR"},

  {"sockets", "socket", -1, "EMFILE ENOBUFS ENOMEM EACCES"},
  {"sockets", "socketpair", -1, "EMFILE ENFILE"},
  {"sockets", "bind listen", -1, "EADDRINUSE"},
  {"sockets", "accept accept4", -1, "EMFILE ECONNABORTED EINTR ENOMEM"},
  {"sockets", "connect", -1, "ECONNREFUSED ETIMEDOUT ENETUNREACH EINTR"},
  {"sockets", "send sendto", -1, "ECONNRESET EPIPE EINTR ENOBUFS", SetsErrno, NoArgument, 2},
  {"sockets", "recv recvfrom", -1, "ECONNREFUSED EINTR ENOMEM", SetsErrno, NoArgument, 2},
  {"sockets", "sendmsg", -1, "ECONNRESET EPIPE EINTR ENOBUFS"},
  {"sockets", "recvmsg", -1, "ECONNREFUSED EINTR ENOMEM"},
  {"sockets", "setsockopt getsockopt", -1, "ENOPROTOOPT"},
  {"sockets", "getsockname getpeername", -1, "ENOBUFS"},
  {"sockets", "shutdown", -1, "ENOTCONN"},
  {"sockets", "getaddrinfo", -11 /* EAI_SYSTEM */, "ENOMEM EMFILE"},
  {"sockets", "poll ppoll select pselect", -1, "EINTR ENOMEM"},
  {"sockets", "epoll_create epoll_create1 eventfd timerfd_create", -1, "EMFILE ENOMEM"},
  {"sockets", "epoll_ctl", -1, "ENOMEM ENOSPC"},
  {"sockets", "epoll_wait", -1, "EINTR"},

  {"threads", "pthread_create pthread_key_create", 0, "EAGAIN", ReturnsErrorNumber},
  {"threads", "pthread_attr_init pthread_spin_init", 0, "ENOMEM", ReturnsErrorNumber},
  {"threads", "pthread_mutex_init pthread_cond_init pthread_rwlock_init", 0, "ENOMEM EAGAIN", ReturnsErrorNumber},
  {"threads", "pthread_mutex_trylock", 0, "EBUSY", ReturnsErrorNumber},
  {"threads", "sem_wait sem_timedwait", -1, "EINTR"},
  {"threads", "fork", -1, "EAGAIN ENOMEM"},
  {"threads", "posix_spawn posix_spawnp", 0, "EAGAIN ENOMEM", ReturnsErrorNumber},
  {"threads", "execv execve execvp", -1, "ENOMEM ENOENT EACCES"},
  {"threads", "waitpid", -1, "EINTR"},
};
// clang-format on

} // namespace

const std::vector<CallInfo> &getBuiltInCalls() {
  static const std::vector<CallInfo> CachedCalls = [] {
    std::vector<CallInfo> Calls;
    for (const CallFamily &Family : CallFamilies)
      for (const std::string &Name : splitList(Family.Names, ' '))
        Calls.push_back({Name, Family.Group, Family.Result,
                         splitList(Family.Errors, ' '), Family.ErrorConvention,
                         Family.StreamArgument, Family.CountArgument,
                         Family.RunsOnFailure, Family.StreamEffect});
    return Calls;
  }();
  return CachedCalls;
}

CallInfo readCall(const Yaml &Entry) {
  Entry.expectKeys({"returns", "errno", "count"});
  CallInfo Call{Entry.Key, "own"};
  const Yaml &ReturnsNode = Entry.requireEntry("returns");
  // YAML parses `null` as a null node.
  if (ReturnsNode.NodeKind != Yaml::Kind::Null) {
    std::string ReturnText = toLowerCase(ReturnsNode.getString());
    if (ReturnText == "errno")
      Call.ErrorConvention = ReturnsErrorNumber;
    else if (ReturnText == "true")
      Call.FailureResult = 1;
    else if (ReturnText != "false" && ReturnText != "nullptr")
      Call.FailureResult = ReturnsNode.getInteger();
  }
  if (const Yaml *ErrnoNode = Entry.findEntry("errno")) {
    Call.Errors = ErrnoNode->getStringList();
    for (const std::string &Name : Call.Errors)
      ErrnoNode->runWithLocation([&] { return parseErrorNumber(Name); });
  }
  if (Call.ErrorConvention == ReturnsErrorNumber && Call.Errors.empty())
    ReturnsNode.rejectValue("'returns: errno' requires an 'errno' list");
  if (const Yaml *CountNode = Entry.findEntry("count")) {
    if (CountNode->getInteger() < 1 || CountNode->getInteger() > 64)
      CountNode->rejectValue(fmt::format(
          "'count' must be an argument position from 1 to 64, but is {}",
          CountNode->getInteger()));
    Call.CountArgument = static_cast<int>(CountNode->getInteger()) - 1;
  }
  return Call;
}

const CallInfo *findCall(const std::vector<CallInfo> &Calls,
                         std::string_view Name) {
  for (const CallInfo &Call : std::views::reverse(Calls))
    if (Call.Name == Name)
      return &Call;
  return nullptr;
}

int parseErrorNumber(std::string_view Name) {
  std::string LowercaseName = toLowerCase(Name);
  if (LowercaseName == "ewouldblock")
    return EWOULDBLOCK;
  std::vector<std::string> ErrorNames;
  for (int Errno = 1; Errno < 256; ++Errno)
    if (const char *ErrorName = strerrorname_np(Errno)) {
      if (toLowerCase(ErrorName) == LowercaseName)
        return Errno;
      ErrorNames.emplace_back(ErrorName);
    }
  throwError("unknown errno '{}'{}", Name, formatSuggestion(Name, ErrorNames));
}

} // namespace fire
