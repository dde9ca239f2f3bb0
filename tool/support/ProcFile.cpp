#include "support/ProcFile.h"

#include <cstdlib>
#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace fire {

/// Half of the default limit on open files.
static constexpr int MaxCachedDescriptor = 512;

template <class Callable> auto ProcFile::withFile(Callable Callback) {
  if (!File)
    File = FileDescriptor(open(Path.c_str(), O_RDONLY | O_CLOEXEC));
  auto Result = Callback(File.get());
  if (File.get() > MaxCachedDescriptor)
    File = FileDescriptor();
  return Result;
}

static std::string_view readAt(int File, off_t Offset) {
  thread_local char Buffer[4096];
  ssize_t Size = pread(File, Buffer, sizeof Buffer, Offset);
  return {Buffer, static_cast<size_t>(std::max<ssize_t>(Size, 0))};
}

std::string_view ProcFile::readText() {
  return withFile([](int Fd) { return readAt(Fd, 0); });
}

void ProcFile::readNumberList(std::vector<int> &Numbers) {
  withFile([&](int Fd) {
    // The kernel never splits a number across pages, and only the last page is
    // significantly shorter than the buffer.
    off_t Offset = 0;
    for (bool IsPageFull = true; IsPageFull;) {
      std::string_view Page = readAt(Fd, Offset);
      Offset += Page.size();
      IsPageFull = Page.size() > 4000;
      while (int Number = consumeNumber(Page))
        Numbers.push_back(Number);
    }
    return Offset;
  });
}

std::vector<int> ProcFile::listEntries() {
  return withFile([](int Fd) {
    std::vector<int> Numbers;
    alignas(dirent64) char Block[4096];
    lseek(Fd, 0, SEEK_SET);
    for (ssize_t Size; (Size = getdents64(Fd, Block, sizeof Block)) > 0;)
      for (ssize_t Offset = 0; Offset < Size;) {
        auto *Entry = reinterpret_cast<dirent64 *>(Block + Offset);
        if (Entry->d_name[0] != '.')
          Numbers.push_back(std::atoi(Entry->d_name));
        Offset += Entry->d_reclen;
      }
    return Numbers;
  });
}

size_t ProcFile::countEntries() {
  // The directory's size is its entry count since Linux 6.2, and 0 before.
  size_t Size = withFile([](int Fd) {
    struct stat Status;
    return fstat(Fd, &Status) == 0 ? Status.st_size : 0;
  });
  return Size ? Size : listEntries().size();
}

ProcessStat parseProcessStat(std::string_view Text) {
  static const uint64_t TickNanoseconds = 1'000'000'000 / sysconf(_SC_CLK_TCK);
  // The name, field 2, may contain any character. The state follows it.
  size_t NameEnd = Text.rfind(')');
  if (NameEnd == Text.npos)
    return {};
  char State = Text[NameEnd + 2];
  Text.remove_prefix(NameEnd);
  uint64_t Field[35]; // Indexed by the field numbers of proc(5).
  for (size_t Index = 4; Index < std::size(Field); ++Index)
    Field[Index] = consumeNumber(Text);
  return {.State = State,
          .ParentId = Field[4],
          .ThreadCount = Field[20],
          .PageFaults = Field[10] + Field[12],
          .ChildPageFaults = Field[11] + Field[13],
          .ChildCpuNanoseconds = (Field[16] + Field[17]) * TickNanoseconds,
          .VirtualBytes = Field[23],
          .ResidentPages = Field[24],
          .CaughtSignalMask = Field[34]};
}

uint64_t consumeNumber(std::string_view &Text) {
  auto IsDigit = [&](size_t I) { return Text[I] >= '0' && Text[I] <= '9'; };
  size_t I = 0;
  while (I < Text.size() && !IsDigit(I))
    ++I;
  uint64_t Number = 0;
  for (; I < Text.size() && IsDigit(I); ++I)
    Number = Number * 10 + (Text[I] - '0');
  Text.remove_prefix(I);
  return Number;
}

} // namespace fire
