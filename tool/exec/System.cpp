// System call wrappers for the supervisor.
#include "exec/Supervisor.h"
#include "support/Error.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

namespace fire {

int checkSyscall(long Result, const std::string &Action) {
  if (Result < 0)
    throwSystemError(Action);
  return static_cast<int>(Result);
}

std::pair<FileDescriptor, FileDescriptor> makeSocketPair() {
  int Sockets[2];
  checkSyscall(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, Sockets),
               "create a socket pair");
  return {FileDescriptor(Sockets[0]), FileDescriptor(Sockets[1])};
}

std::string readFileOrEmpty(const std::string &Path) {
  FileDescriptor File(open(Path.c_str(), O_RDONLY | O_CLOEXEC));
  std::string Text;
  char Buffer[4096];
  for (ssize_t BytesRead;
       (BytesRead = read(File.get(), Buffer, sizeof Buffer)) > 0;)
    Text.append(Buffer, BytesRead);
  return Text;
}

bool tryWriteFile(const std::string &Path, std::string_view Text) {
  FileDescriptor File(open(Path.c_str(), O_WRONLY | O_CLOEXEC));
  return File && write(File.get(), Text.data(), Text.size()) >= 0;
}

uint64_t getPhysicalMemoryBytes() {
  return uint64_t(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
}

} // namespace fire
